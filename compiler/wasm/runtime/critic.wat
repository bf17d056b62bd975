;; Practice: whole games by habit, in which a critic gives each choice its own share of the credit.
;; This is the actor-critic method, with Schulman's generalised advantage estimation.
;;
;; The critic foretells what a game will be worth, as a sum of weights: one for each trait of the
;; position, and one for each slot of the inventory that is not as it began. It sees hidden things,
;; which is fair since it only ever judges imagined games, and makes no choice.
;;
;; The ledger has an entry for each step of the trace:
;;   0 the entry before, or 0   4 the step   8 the forecast, an f32   12 the end of its weights
;;   16 the address of each of those

(global $critic (mut i32) (i32.const 0))
(global $inventory (mut i32) (i32.const 0))
(global $entry (mut i32) (i32.const 0))
(global $ledger (mut i32) (i32.const 0))
(global $ledger_end (mut i32) (i32.const 0))

;; Enters the weight of a trait in the ledger, and gives it.
(func $enter_weight (param $trait i32) (result f32)
  (local.set $trait (i32.add (global.get $critic) (i32.and (local.get $trait) (i32.const {WEIGHT_MASK}))))
  (i32.store (global.get $ledger) (local.get $trait))
  (global.set $ledger (i32.add (global.get $ledger) (i32.const 4)))
  (f32.load (local.get $trait)))

;; Makes a choice by habit and, in practice, enters what the critic makes of its position.
;; An item of the inventory is a slot's address, its first value, its name, and whether it names a thing.
(func $appraised (param $at i32) (result i32)
  (local $step i32) (local $chosen i32) (local $next i32) (local $kind i32) (local $value i32) (local $sum f32)
  (local.set $step (global.get $trace))
  (local.set $chosen (call $by_habit (local.get $at)))
  (if (i32.or (i32.eqz (global.get $ledger)) (i32.eq (local.get $step) (global.get $trace)))
    (then (return (local.get $chosen))))
  (i32.store (global.get $ledger) (global.get $entry))
  (global.set $entry (global.get $ledger))
  (global.set $ledger (i32.add (global.get $ledger) (i32.const 16)))
  (local.set $kind (call $choice_record (local.get $at)))
  (local.set $kind (i32.load (i32.add (local.get $kind) (i32.load offset=4 (local.get $kind)))))
  (local.set $next (i32.add (local.get $step) (i32.const 16)))
  (loop $traits
    (local.set $sum (f32.add (local.get $sum)
      (f32.add (call $enter_weight (i32.load (local.get $next)))
               (call $enter_weight (i32.add (i32.load (local.get $next)) (local.get $kind))))))
    (br_if $traits (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 4)))
                             (i32.load offset=4 (local.get $step)))))
  (local.set $next (global.get $inventory))
  (loop $items
    (if (i32.load (local.get $next))
      (then
        (if (i32.ne (local.tee $value (i32.load (i32.load (local.get $next)))) (i32.load offset=4 (local.get $next)))
          (then
            (if (i32.load offset=12 (local.get $next))
              (then (local.set $value (i32.load offset=4 (call $thing (local.get $value))))))
            (local.set $sum (f32.add (local.get $sum)
              (call $enter_weight (call $join (i32.load offset=8 (local.get $next)) (local.get $value)))))))
        (local.set $next (i32.add (local.get $next) (i32.const 16)))
        (br $items))))
  (i32.store offset=4 (global.get $entry) (local.get $step))
  (f32.store offset=8 (global.get $entry) (f32.add (local.get $sum) (call $earned)))
  (i32.store offset=12 (global.get $entry) (global.get $ledger))
  (if (i32.gt_u (global.get $ledger) (global.get $ledger_end)) (then (global.set $trace_end (i32.const 0))))
  (local.get $chosen))

;; Goes back through the ledger from a game's worth. Each step is weighted by how much better things
;; went than the critic foretold, and the critic learns from that by `$rate`. `$memory` is how much of
;; what came later a step answers for, rather than going by the next forecast.
(func $settle (param $worth f32) (param $rate f32) (param $memory f32)
  (local $entry i32) (local $next i32) (local $end i32) (local $weight i32) (local $surprise f32) (local $change f32)
  (local.set $entry (global.get $entry))
  (loop $entries
    (if (local.get $entry)
      (then
        (local.set $surprise (f32.sub (local.get $worth) (f32.load offset=8 (local.get $entry))))
        (f32.store (i32.load offset=4 (local.get $entry)) (local.get $surprise))
        (local.set $next (i32.add (local.get $entry) (i32.const 16)))
        (local.set $end (i32.load offset=12 (local.get $entry)))
        (local.set $change (f32.div (f32.mul (local.get $rate) (local.get $surprise))
          (f32.convert_i32_u (i32.shr_u (i32.sub (local.get $end) (local.get $next)) (i32.const 2)))))
        (loop $weights
          (local.set $weight (i32.load (local.get $next)))
          (f32.store (local.get $weight) (f32.add (f32.load (local.get $weight)) (local.get $change)))
          (br_if $weights (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 4))) (local.get $end))))
        (local.set $worth
          (f32.add (f32.load offset=8 (local.get $entry)) (f32.mul (local.get $memory) (local.get $surprise))))
        (f32.store offset={WEIGHT_MASK+4} (global.get $critic)
          (f32.add (f32.mul (f32.load offset={WEIGHT_MASK+4} (global.get $critic)) (f32.const 0.9999))
                   (f32.mul (f32.mul (local.get $surprise) (local.get $surprise)) (f32.const 0.0001))))
        (local.set $entry (i32.load (local.get $entry)))
        (br $entries)))))

;; Plays $n games from one state, and adds to $gradient how the weights should change. The running
;; variance of surprises lies after the critic's weights. A result is as for "rollouts".
;; Gives how many moves were made.
(func (export "practise") (param $n i32) (param $state i32) (param $dice i64) (param $most i32)
                          (param $doubt f64) (param $critic_rate f64) (param $memory f64)
                          (param $book i32) (param $agenda i32) (param $inventory i32)
                          (param $weights i32) (param $gradient i32) (param $critic i32)
                          (param $trace i32) (param $ledger i32) (param $results i32) (result i32)
  (local $made i32) (local $worth f32)
  (global.set $agenda (local.get $agenda))
  (global.set $critic (local.get $critic))
  (global.set $inventory (local.get $inventory))
  (global.set $ledger_end (i32.add (local.get $ledger) (i32.const {TRACE_BYTES})))
  (global.set $dice (local.get $dice))
  (global.set $whim (call $mix (local.get $dice)))
  (loop $games
    (call $open_book (local.get $book) (local.get $weights) (local.get $trace))
    (call $load (local.get $state) (local.get $most) (i32.const 0))
    (global.set $ledger (local.get $ledger))
    (global.set $entry (i32.const 0))
    (global.set $is_first (i32.const 0))
    (global.set $descending (i32.const 1))
    (call $begin_account)
    (call $go_on)
    (local.set $made (i32.add (local.get $made) (call $moves)))
    (f32.store (local.get $results)
      (local.tee $worth (call $close_account (i32.add (local.get $results) (i32.const 4)))))
    (call $settle (local.get $worth) (f32.demote_f64 (local.get $critic_rate)) (f32.demote_f64 (local.get $memory)))
    ;; Only the gradient's direction is used. At this scale, $reinforce passes over what is slight.
    (global.set $weights (local.get $gradient))
    (call $reinforce (local.get $trace) (i32.const -1)
      (f32.div (f32.const 0.01)
               (f32.sqrt (f32.add (f32.load offset={WEIGHT_MASK+4} (local.get $critic)) (f32.const 1e-6))))
      (f32.mul (f32.const 0.01) (f32.demote_f64 (local.get $doubt))))
    (local.set $results (i32.add (local.get $results) (i32.const 8)))
    (br_if $games (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
  (global.set $ledger (i32.const 0))
  (local.get $made))
