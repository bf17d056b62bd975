;; Rollouts: games played on by habit, and scored by an agenda of facts that are to be had soon.
;; compiler/wasm/rollouts.py lays out the agenda.

(global $agenda (mut i32) (i32.const 0))
(global $first_key (mut i32) (i32.const 0))
(global $is_first (mut i32) (i32.const 0))

;; Of the rollout under way: the facts that hold, that count as done and that ever did; and its account.
(global $held (mut i64) (i64.const 0))
(global $done (mut i64) (i64.const 0))
(global $ever (mut i64) (i64.const 0))
(global $spent (mut f32) (f32.const 0))
(global $value (mut f32) (f32.const 0))
;; Whether its leg is over, because one of the game's own clocks has run out or been wound again.
(global $is_up (mut i32) (i32.const 0))

;; The mask of the agenda's facts that hold now.
(func $facts (result i64) (local $test i32) (local $end i32) (local $found i64)
  (local $slot i32) (local $sum i32)
  (local.set $test (call $part (global.get $agenda) (i32.const 0)))
  (local.set $end (call $part (global.get $agenda) (i32.const 1)))
  (loop $tests
    (if (i32.lt_u (local.get $test) (local.get $end))
      (then
        (local.set $sum (i32.load (local.tee $slot (i32.load (local.get $test)))))
        (loop $slots
          (if (i32.lt_u (local.get $slot) (i32.load offset=4 (local.get $test)))
            (then
              (local.set $sum (i32.add (local.get $sum)
                (i32.load (local.tee $slot (i32.add (local.get $slot) (i32.const 4))))))
              (br $slots))))
        (local.set $found (i64.or (local.get $found)
          (i64.shl (i64.extend_i32_u (i32.le_u (i32.sub (local.get $sum) (i32.load offset=8 (local.get $test)))
                                               (i32.load offset=12 (local.get $test))))
                   (i64.load32_u offset=16 (local.get $test)))))
        (local.set $test (i32.add (local.get $test) (i32.const 20)))
        (br $tests))))
  (local.get $found))

(func $fact (param $mask i64) (result i32)
  (i32.add (call $part (global.get $agenda) (i32.const 1))
           (i32.shl (i32.wrap_i64 (i64.ctz (local.get $mask))) (i32.const 4))))

;; Credits each fact that has been gained, at today's discount, and takes back each that was lost.
;; A share of what a fact first brought is never taken back.
(func $take_stock (param $held i64) (local $done i64) (local $rest i64) (local $fact i32) (local $bit i64)
  (local.set $done (local.tee $rest (local.get $held)))
  (loop $implied
    (if (i64.ne (local.get $rest) (i64.const 0))
      (then
        (local.set $done (i64.or (local.get $done) (i64.load (call $fact (local.get $rest)))))
        (local.set $rest (i64.and (local.get $rest) (i64.sub (local.get $rest) (i64.const 1))))
        (br $implied))))
  (local.set $rest (i64.xor (local.get $done) (global.get $done)))
  (loop $changed
    (if (i64.ne (local.get $rest) (i64.const 0))
      (then
        (local.set $fact (call $fact (local.get $rest)))
        (local.set $bit (i64.and (local.get $rest) (i64.sub (i64.const 0) (local.get $rest))))
        (if (i64.eqz (i64.and (local.get $done) (local.get $bit)))
          (then (global.set $value (f32.sub (global.get $value) (f32.load offset=12 (local.get $fact)))))
          (else
            (f32.store offset=12 (local.get $fact)
              (f32.mul (f32.load offset=8 (local.get $fact)) (global.get $discount)))
            (global.set $value (f32.add (global.get $value) (f32.load offset=12 (local.get $fact))))
            (if (i64.eqz (i64.and (global.get $ever) (local.get $bit)))
              (then (f32.store offset=12 (local.get $fact)
                (f32.mul (f32.load offset=12 (local.get $fact)) (f32.load offset=56 (global.get $agenda))))))))
        (local.set $rest (i64.and (local.get $rest) (i64.sub (local.get $rest) (i64.const 1))))
        (br $changed))))
  (global.set $held (local.get $held))
  (global.set $done (local.get $done))
  (global.set $ever (i64.or (global.get $ever) (local.get $done)))
  (call $count_pulls))

;; A task pulls toward its thing while all that it needs holds, and what it gives is still wanted.
(func $count_pulls (local $task i32) (local $end i32) (local $thing i32) (local $pulls i32)
  (local.set $task (call $part (global.get $agenda) (i32.const 2)))
  (local.set $end (call $part (global.get $agenda) (i32.const 3)))
  (loop $tasks
    (if (i32.lt_u (local.get $task) (local.get $end))
      (then
        (local.set $pulls
          (i32.and (i64.eqz (i64.and (i64.load (local.get $task)) (i64.xor (global.get $held) (i64.const -1))))
                   (i64.ne (i64.and (i64.load offset=8 (local.get $task)) (i64.xor (global.get $done) (i64.const -1)))
                           (i64.const 0))))
        (local.set $thing (call $thing (i32.load offset=16 (local.get $task))))
        (i32.store offset=20 (local.get $thing) (i32.add (i32.load offset=20 (local.get $thing))
          (i32.sub (local.get $pulls) (i32.load offset=20 (local.get $task)))))
        (i32.store offset=20 (local.get $task) (local.get $pulls))
        (local.set $task (i32.add (local.get $task) (i32.const 24)))
        (br $tasks)))))

;; Adds what the clocks have lost to what is spent. One that is wound again has lost all that it had.
(func $read_clocks (local $clock i32) (local $now i32) (local $lost i32)
  (local.set $clock (call $part (global.get $book) (i32.const 2)))
  (loop $clocks
    (if (i32.load (local.get $clock))
      (then
        (local.set $now (i32.load (i32.load (local.get $clock))))
        (if (local.tee $lost (i32.sub (i32.load offset=4 (local.get $clock)) (local.get $now)))
          (then
            (if (i32.and (i32.lt_s (local.get $lost) (i32.const 0))
                         (i32.eq (local.get $now) (i32.load offset=8 (local.get $clock))))
              (then (local.set $lost (i32.load offset=4 (local.get $clock)))))
            (if (i32.and (i32.eq (local.get $lost) (i32.load offset=4 (local.get $clock)))
                         (i32.ge_s (i32.load offset=8 (local.get $clock)) (i32.const 0)))
              (then (global.set $is_up (i32.load offset=60 (global.get $agenda)))))
            (global.set $spent (f32.add (global.get $spent)
              (f32.mul (f32.convert_i32_s (local.get $lost))
                (select (f32.load offset=12 (local.get $clock)) (f32.load offset=16 (local.get $clock))
                        (i32.lt_s (local.get $now) (i32.load offset=4 (local.get $clock)))))))
            (i32.store offset=4 (local.get $clock) (local.get $now))))
        (local.set $clock (i32.add (local.get $clock) (i32.const 20)))
        (br $clocks)))))

;; Brings the rollout's account up to date. Gives whether it is to go on.
(func $reckon (result i32) (local $held i64) (local $needed i64)
  (call $read_clocks)
  (global.set $discount (call $exp2 (f32.div (f32.neg (global.get $spent)) (f32.load offset=32 (global.get $agenda)))))
  (if (f32.gt (global.get $spent) (f32.load offset=36 (global.get $agenda))) (then (return (i32.const 0))))
  (if (i64.ne (local.tee $held (call $facts)) (global.get $held)) (then (call $take_stock (local.get $held))))
  (if (i64.ne (local.tee $needed (i64.load offset=64 (global.get $agenda))) (i64.const 0))
    (then (if (i64.eq (i64.and (global.get $done) (local.get $needed)) (local.get $needed))
      (then (return (i32.const 0))))))
  (i32.and (i32.eqz (global.get $is_up))
           (i64.eqz (i64.and (global.get $done) (i64.load offset=16 (global.get $agenda))))))

;; Makes each choice of a rollout. Its first is one that looks like $first_key, unless that is 0.
(func $descend (param $at i32) (result i32) (local $nth i32) (local $alike f32) (local $chosen i32)
  (if (global.get $is_first)
    (then
      (global.set $is_first (i32.const 0))
      (if (global.get $first_key)
        (then
          (local.set $chosen (i32.const -1))
          (loop $ways
            (if (i32.eq (global.get $first_key)
                        (call $way_key (call $choice_record (local.get $at)) (call $offer (local.get $nth))))
              (then
                (local.set $alike (f32.add (local.get $alike) (f32.const 1)))
                (if (f32.lt (f32.mul (call $uniform) (local.get $alike)) (f32.const 1))
                  (then (local.set $chosen (call $offer (local.get $nth)))))))
            (br_if $ways
              (i32.lt_u (local.tee $nth (i32.add (local.get $nth) (i32.const 1))) (call $offers))))
          (return (local.get $chosen))))))
  (global.set $spent (f32.add (global.get $spent) (f32.load offset=40 (global.get $agenda))))
  (if (result i32) (call $reckon) (then (call $appraised (local.get $at))) (else (i32.const -1))))

(func $begin_account
  (call $read_clocks)
  (global.set $spent (f32.const 0))
  (global.set $is_up (i32.const 0))
  (global.set $discount (f32.const 1))
  (global.set $done (i64.const 0))
  (global.set $ever (i64.const -1))
  (call $take_stock (call $facts))
  (global.set $ever (global.get $done))
  (global.set $value (f32.const 0)))

;; What the rollout has come to so far.
(func $earned (result f32)
  (f32.add (global.get $value) (f32.div (f32.convert_i32_s (call $progress)) (f32.const 1000))))

;; Gives the worth of a rollout that has stopped, and writes its discount if it was won, or else 0.
(func $close_account (param $won i32) (result f32) (local $rest f32) (local $lost i32)
  (if (i32.eq (call $status) (i32.const {ENDED}))
    (then (local.set $lost (i32.eqz (i32.load (i32.const {WINNERS}))))))
  (f32.store (local.get $won) (f32.const 0))
  (local.set $rest (f32.load offset=44 (global.get $agenda)))
  (if (i32.load (i32.const {WINNERS}))
    (then
      (drop (call $reckon))
      (call $take_stock (i64.load offset=24 (global.get $agenda)))
      (f32.store (local.get $won) (global.get $discount))
      (local.set $rest (f32.load offset=48 (global.get $agenda))))
    (else
      (if (i32.gt_u (call $status) (i32.const {CHANCE})) (then (drop (call $reckon))))
      (if (i32.gt_u (local.get $lost) (global.get $is_up))
        (then
          (call $take_stock (i64.const 0))
          (local.set $rest (f32.load offset=52 (global.get $agenda)))))))
  (f32.add (call $earned) (f32.mul (global.get $discount) (local.get $rest))))

;; Plays $n rounds. In each, every one of the $count first moves is played out with the same dice.
;; A first move is its key, and then the f32s of its running mean and how many it has had.
;; A result is two f32s: the worth and what $close_account writes.
;; Gives how many moves were made.
(func (export "rollouts") (param $n i32) (param $worlds i32) (param $kinds i32) (param $dice i64)
                          (param $firsts i32) (param $count i32) (param $most i32) (param $rate f64)
                          (param $book i32) (param $agenda i32) (param $weights i32)
                          (param $trace i32) (param $results i32) (result i32)
  (local $round i32) (local $first i32) (local $made i32) (local $worth f32) (local $surprise f32)
  (local $seen f32)
  (call $open_book (local.get $book) (local.get $weights) (local.get $trace))
  (global.set $agenda (local.get $agenda))
  (loop $rounds
    (local.set $dice (call $mix (i64.add (local.get $dice) (i64.const {GOLDEN}))))
    (local.set $first (local.get $firsts))
    (loop $each
      (call $load (call $state (local.get $worlds) (i32.rem_u (local.get $round) (local.get $kinds)))
                  (local.get $most) (i32.const 0))
      (global.set $dice (local.get $dice))
      (global.set $whim (call $mix (local.get $dice)))
      (global.set $trace (local.get $trace))
      (global.set $first_key (i32.load (local.get $first)))
      (global.set $is_first (i32.const 1))
      (global.set $descending (i32.const 1))
      (call $begin_account)
      (call $go_on)
      (local.set $made (i32.add (local.get $made) (call $moves)))
      (local.set $worth (call $close_account (i32.add (local.get $results) (i32.const 4))))
      (f32.store (local.get $results) (select (local.get $worth) (f32.const nan) (call $moves)))
      (local.set $surprise (f32.sub (local.get $worth) (f32.load offset=4 (local.get $first))))
      (local.set $seen (f32.min (f32.add (f32.load offset=8 (local.get $first)) (f32.const 1)) (f32.const 20)))
      (f32.store offset=8 (local.get $first) (local.get $seen))
      (f32.store offset=4 (local.get $first)
        (f32.add (f32.load offset=4 (local.get $first)) (f32.div (local.get $surprise) (local.get $seen))))
      (if (i32.and (f32.gt (local.get $seen) (f32.const 1)) (f64.gt (local.get $rate) (f64.const 0)))
        (then (call $reinforce (local.get $trace) (i32.const -1)
          (f32.mul (f32.demote_f64 (local.get $rate)) (call $standardised (local.get $surprise)))
          (f32.const 0))))
      (local.set $results (i32.add (local.get $results) (i32.const 8)))
      (br_if $each (i32.lt_u (local.tee $first (i32.add (local.get $first) (i32.const 12)))
                             (call $nth (local.get $firsts) (local.get $count) (i32.const 12)))))
    (br_if $rounds (i32.lt_u (local.tee $round (i32.add (local.get $round) (i32.const 1))) (local.get $n))))
  (local.get $made))

;; As $list_ways, for one state. $n is 1.
(func (export "ways") (param $n i32) (param $state i32) (param $book i32) (param $weights i32)
                      (param $trace i32) (param $room i32) (param $ways i32) (param $agenda i32)
                      (result i32)
  (call $open_book (local.get $book) (local.get $weights) (local.get $trace))
  (global.set $agenda (local.get $agenda))
  (call $look_at (local.get $state))
  (call $begin_account)
  (call $list_ways (local.get $room) (local.get $ways)))
