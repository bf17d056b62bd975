;; Monte Carlo tree search over what the chooser knows (Cowling, Powley and Whitehouse's
;; single-observer information-set search).
;;
;; A branch of the tree is known by a hash of the choices on the way to it, whatever the dice did.
;; Branches lie in an open hash table, 32 bytes each:
;;   0 its hash   8 its visits   12 how often it was on offer   16 its total reward, an f64
;;   24 the seat that chose it   28 the branch above it, or 0

(global $tree (mut i32) (i32.const 0))
(global $tree_mask (mut i32) (i32.const 0))
(global $path (mut i64) (i64.const 0))
(global $branch (mut i32) (i32.const 0))
(global $exploration (mut f64) (f64.const 0))
;; Whether games are played out by habit, and whether this one has left the tree to be so.
(global $habitual (mut i32) (i32.const 0))
(global $playing_out (mut i32) (i32.const 0))

(func $key (param $at i32) (param $row i32) (result i64)
  (i64.or (i64.const 1)
    (call $hash
      (call $mix (i64.add (global.get $path)
        (i64.or (i64.shl (i64.extend_i32_u (global.get $seat)) (i64.const 32))
                (i64.extend_i32_u (local.get $at)))))
      (call $nth (i32.const {ROWS}) (local.get $row) (i32.shl (global.get $width) (i32.const 2)))
      (i32.sub (global.get $width) (i32.const {SCORED})))))

;; The branch with this hash, or the empty place where it would go.
(func $find (param $key i64) (result i32) (local $place i32) (local $found i32)
  (local.set $place (i32.wrap_i64 (i64.shr_u (local.get $key) (i64.const 32))))
  (loop $probe
    (local.set $found
      (call $nth (global.get $tree) (i32.and (local.get $place) (global.get $tree_mask)) (i32.const 32)))
    (local.set $place (i32.add (local.get $place) (i32.const 1)))
    (br_if $probe (i32.and (i64.ne (i64.load (local.get $found)) (local.get $key))
                           (i64.ne (i64.load (local.get $found)) (i64.const 0)))))
  (local.get $found))

;; WebAssembly has no logarithm. A float's bits give one that is off by 0.06 at most.
(func $log (param $x i32) (result f64)
  (f64.mul (f64.const 0.6931471805599453)
    (f64.sub
      (f64.div (f64.convert_i32_u (i32.reinterpret_f32 (f32.convert_i32_u (local.get $x))))
               (f64.const 0x800000))
      (f64.const 127))))

(func $promise (param $branch i32) (result f64) (local $visits f64)
  (local.set $visits (f64.convert_i32_u (i32.load offset=8 (local.get $branch))))
  (f64.add (f64.div (f64.load offset=16 (local.get $branch)) (local.get $visits))
    (f64.mul (global.get $exploration)
      (f64.sqrt (f64.div (call $log (i32.load offset=12 (local.get $branch))) (local.get $visits))))))

;; Takes a row that has never been tried, and leaves the tree there, or else the most promising.
(func $descend (param $at i32) (result i32)
  (local $row i32) (local $found i32) (local $untried i32) (local $chosen i32)
  (local $nth i32) (local $promise f64) (local $best f64)
  (if (global.get $playing_out) (then (return (call $by_habit (local.get $at)))))
  (if (i32.and (i32.eq (call $offers) (i32.const 1)) (i32.ne (global.get $branch) (i32.const 0)))
    (then (return (i32.const 0))))
  (local.set $best (f64.const -1))
  (loop $rows
    (local.set $row (call $offer (local.get $nth)))
    (local.set $found (call $find (call $key (local.get $at) (local.get $row))))
    (if (i32.load offset=8 (local.get $found))
      (then
        (i32.store offset=12 (local.get $found)
          (i32.add (i32.load offset=12 (local.get $found)) (i32.const 1)))
        (local.set $promise (call $promise (local.get $found)))
        (if (i32.and (i32.eqz (local.get $untried)) (f64.gt (local.get $promise) (local.get $best)))
          (then (local.set $best (local.get $promise)) (local.set $chosen (local.get $row)))))
      (else
        (local.set $untried (i32.add (local.get $untried) (i32.const 1)))
        (if (i32.eqz (call $below (local.get $untried))) (then (local.set $chosen (local.get $row))))))
    (br_if $rows
      (i32.lt_u (local.tee $nth (i32.add (local.get $nth) (i32.const 1))) (call $offers))))
  (global.set $path (call $key (local.get $at) (local.get $chosen)))
  (local.set $found (call $find (global.get $path)))
  (if (local.get $untried)
    (then
      (i64.store (local.get $found) (global.get $path))
      (i32.store offset=12 (local.get $found) (i32.const 1))
      (i32.store offset=24 (local.get $found) (global.get $seat))
      (i32.store offset=28 (local.get $found) (global.get $branch))
      (global.set $descending (global.get $habitual))
      (if (i32.gt_u (global.get $careless) (global.get $habitual))
        (then
          (global.set $quick (i32.sub (global.get $slow) (i32.const 1)))
          (global.set $slow (i32.const 1))))))
  ;; Habit plays better than a young tree explores, so with it the tree has only the first choice.
  (global.set $playing_out (global.get $habitual))
  (global.set $branch (local.get $found))
  (local.get $chosen))

;; A win is worth 1, a loss or a fault 0, and anything else a half. Progress adds up to half the rest.
(func $outcome (param $seat i32) (param $progress f64) (result f64)
  (local $winners i32) (local $plain f64)
  (local.set $winners (i32.load (i32.const {WINNERS})))
  (if (i32.eq (local.get $winners) (i32.const {ALL_TIED})) (then (local.set $winners (i32.const 0))))
  (if (i32.and (local.get $winners)
        (select (i32.shl (i32.const 1) (i32.sub (local.get $seat) (i32.const 1))) (i32.const -1)
                (local.get $seat)))
    (then (return (f64.const 1))))
  (if (i32.load (i32.const {FAULT})) (then (return (f64.const 0))))
  (local.set $plain
    (select (f64.const 0) (f64.const 0.5)
      (i32.or (local.get $winners) (i32.load8_u offset={DEFEATS} (i32.load (i32.const {ENDING}))))))
  (f64.add (local.get $plain)
    (f64.mul (f64.sub (f64.const 1) (local.get $plain)) (f64.div (local.get $progress) (f64.const 2)))))

;; Where a score settles the game, the margin makes up two fifths of the reward.
(func $reward (param $seat i32) (param $progress f64) (result f64) (local $outcome f64)
  (local.set $outcome (call $outcome (local.get $seat) (local.get $progress)))
  (if (i32.or (i32.eqz (i32.const {HAS_STANDINGS})) (i32.load (i32.const {FAULT})))
    (then (return (local.get $outcome))))
  (f64.add (f64.mul (local.get $outcome) (f64.const 0.6))
           (f64.mul (f64.convert_i32_s (call $standing (local.get $seat))) (f64.const 0.0004))))

(func $share_of_progress (result f64)
  (f64.max (f64.const 0)
    (f64.min (f64.const 1) (f64.div (f64.convert_i32_s (call $progress)) (f64.const 1000)))))

(func $learn (local $branch i32) (local $progress f64)
  (local.set $progress (call $share_of_progress))
  (local.set $branch (global.get $branch))
  (loop $upward
    (if (local.get $branch)
      (then
        (i32.store offset=8 (local.get $branch)
          (i32.add (i32.load offset=8 (local.get $branch)) (i32.const 1)))
        (f64.store offset=16 (local.get $branch)
          (f64.add (f64.load offset=16 (local.get $branch))
                   (call $reward (i32.load offset=24 (local.get $branch)) (local.get $progress))))
        (local.set $branch (i32.load offset=28 (local.get $branch)))
        (br $upward)))))

;; $tree has room for $places branches: a power of 2, and more than $n, the simulations.
;; For each choice of the first world it writes the visits and then the mean reward, an f32.
(func $search (export "search") (param $n i32) (param $worlds i32) (param $kinds i32)
                        (param $dice i64) (param $bots i32) (param $most i32) (param $exploration f64)
                        (param $tree i32) (param $places i32) (param $results i32) (result i64)
  (local $i i32) (local $found i32)
  (call $seat_bots (local.get $bots))
  (global.set $dice (local.get $dice))
  (global.set $exploration (local.get $exploration))
  (global.set $tree (local.get $tree))
  (global.set $tree_mask (i32.sub (local.get $places) (i32.const 1)))
  (memory.fill (local.get $tree) (i32.const 0) (i32.shl (local.get $places) (i32.const 5)))
  (loop $simulations
    (call $load (call $state (local.get $worlds) (i32.rem_u (local.get $i) (local.get $kinds)))
                (local.get $most) (i32.const 0))
    (global.set $descending (i32.const 1))
    (global.set $playing_out (i32.const 0))
    (global.set $path (i64.const 0))
    (global.set $branch (i32.const 0))
    (call $go_on)
    (call $learn)
    (br_if $simulations
      (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (call $look_at (local.get $worlds))
  (global.set $path (i64.const 0))
  (local.set $i (i32.const 0))
  (loop $rows
    (local.set $found (call $find (call $key (i32.load (i32.const {AT})) (local.get $i))))
    (i32.store (local.get $results) (i32.load offset=8 (local.get $found)))
    (f32.store offset=4 (local.get $results)
      (f32.demote_f64
        (f64.div (f64.load offset=16 (local.get $found))
                 (f64.max (f64.const 1) (f64.convert_i32_u (i32.load offset=8 (local.get $found)))))))
    (local.set $results (i32.add (local.get $results) (i32.const 8)))
    (br_if $rows (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (global.get $ways))))
  (global.get $dice))
