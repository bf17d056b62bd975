;; Habits: a softmax policy, which learns from the games that it plays by policy gradient
;; (Williams's REINFORCE). compiler/wasm/habits.py lays out the book that is read here.
;;
;; A choice's score is the sum of one weight for each pair of a trait of the choice and a trait of
;; the position. No trait is made from an id, so a game's numbering has no say in what is learnt.
;;
;; The trace has each choice that the policy made, for $reinforce:
;;   0 how much it counts, an f32   4 the end of its traits   8 the end of its ways   12 its seat
;;   16 the position's traits
;; and then 48 bytes for each way:
;;   0 its score, then its chance, then its gradient, an f32   4 the end of its traits   8 those

(global $book (mut i32) (i32.const 0))
(global $things (mut i32) (i32.const 0))
(global $weights (mut i32) (i32.const 0))
;; The weights of the seats in a mask, whose bit 0 is the group's, that play by others than those.
(global $rival (mut i32) (i32.const 0))
(global $rival_seats (mut i32) (i32.const 0))
(global $trace (mut i32) (i32.const 0))
(global $trace_end (mut i32) (i32.const 0))
(global $whim (mut i64) (i64.const 0))
(global $stamp (mut i32) (i32.const 0))
;; What the rest of the game being played now counts for.
(global $discount (mut f32) (f32.const 1))

(func $join (param $a i32) (param $b i32) (result i32)
  (local.set $a (i32.mul (i32.add (i32.rotl (local.get $a) (i32.const 13)) (local.get $b))
                         (i32.const 0x9e3779b1)))
  (i32.xor (local.get $a) (i32.shr_u (local.get $a) (i32.const 15))))

;; WebAssembly has no exponential. A float's bits and a parabola give 2 to a power, to 0.3%.
(func $exp2 (param $x f32) (result f32) (local $whole f32)
  (local.set $x (f32.max (f32.const -100) (f32.min (f32.const 100) (local.get $x))))
  (local.set $x (f32.sub (local.get $x) (local.tee $whole (f32.floor (local.get $x)))))
  (f32.mul
    (f32.reinterpret_i32
      (i32.shl (i32.add (i32.trunc_sat_f32_s (local.get $whole)) (i32.const 127)) (i32.const 23)))
    (f32.add (f32.const 1)
      (f32.mul (local.get $x) (f32.add (f32.const 0.66) (f32.mul (local.get $x) (f32.const 0.34)))))))

;; A number from 0 up to 1. The policy has a generator of its own, so that rollouts share their dice.
(func $uniform (result f32)
  (global.set $whim
    (i64.add (i64.mul (global.get $whim) (i64.const {MULTIPLIER})) (i64.const {INCREMENT})))
  (f32.div (f32.convert_i32_u (i32.wrap_i64 (i64.shr_u (global.get $whim) (i64.const 40))))
           (f32.const 0x1000000)))

;; The address of a part of the book or the agenda, whose header has where each begins.
(func $part (param $table i32) (param $number i32) (result i32)
  (i32.add (local.get $table)
    (i32.load (i32.add (local.get $table) (i32.shl (local.get $number) (i32.const 2))))))

(func $thing (param $id i32) (result i32)
  (i32.add (global.get $things) (i32.shl (local.get $id) (i32.const 5))))

;; A thing's name, at `$column` of its record. One that the chooser does not see is a back in a place.
(func $appearance (param $thing i32) (param $column i32) (result i32)
  (if (i32.load offset=8 (local.get $thing))
    (then (if (i32.eqz (i32.and (i32.load (i32.load offset=12 (local.get $thing)))
                (select (i32.shr_u (i32.shl (i32.const 1) (global.get $seat)) (i32.const 1))
                        (i32.const -1) (global.get $seat))))
      (then (return (call $join (i32.load offset=8 (local.get $thing))
        (i32.load (call $thing (i32.load (i32.load offset=16 (local.get $thing)))))))))))
  (i32.load (i32.add (local.get $thing) (local.get $column))))

;; How many tasks that can be done now lie in a thing, up to 3.
(func $pull (param $thing i32) (result i32)
  (select (i32.load offset=20 (local.get $thing)) (i32.const 3)
          (i32.lt_u (i32.load offset=20 (local.get $thing)) (i32.const 3))))

(func $choice_record (param $at i32) (result i32)
  (i32.add (global.get $book)
    (i32.load (i32.add (call $part (global.get $book) (i32.const 0))
                       (i32.shl (local.get $at) (i32.const 2))))))

(func $option_record (param $choice i32) (param $row i32) (result i32)
  (i32.add (i32.add (local.get $choice) (i32.load offset=4 (local.get $choice)))
    (i32.mul (i32.mul (i32.load (local.get $choice)) (call $cell (local.get $row) (i32.const 0)))
             (i32.const 12))))

;; What a way looks like to the chooser. It is never 0.
(func $way_key (param $choice i32) (param $row i32) (result i32)
  (local $option i32) (local $key i32) (local $i i32) (local $pick i32)
  (local.set $option (call $option_record (local.get $choice) (local.get $row)))
  (local.set $key (i32.load (local.get $option)))
  (loop $picks
    (if (i32.lt_u (local.get $i) (i32.load offset=4 (local.get $option)))
      (then
        (local.set $pick
          (call $cell (local.get $row) (i32.add (local.get $i) (i32.load (local.get $choice)))))
        (if (i32.and (i32.shr_u (i32.load offset=8 (local.get $option)) (local.get $i)) (i32.const 1))
          (then (local.set $pick (call $appearance (call $thing (local.get $pick)) (i32.const 0)))))
        (local.set $key (call $join (local.get $key) (local.get $pick)))
        (local.set $i (i32.add (local.get $i) (i32.const 1)))
        (br $picks))))
  (i32.or (local.get $key) (i32.const 1)))

;; Writes the position's traits from `$to`, and gives their end.
(func $position_traits (param $choice i32) (param $to i32) (result i32)
  (local $next i32) (local $end i32) (local $value i32)
  (i32.store (local.get $to) (i32.const 0))
  (i32.store offset=4 (local.get $to) (call $join (i32.const 1) (global.get $seat)))
  (local.set $to (i32.add (local.get $to) (i32.const 8)))
  (local.set $next (i32.add (local.get $choice) (i32.const 8)))
  (local.set $end (i32.add (local.get $choice) (i32.load offset=4 (local.get $choice))))
  (loop $each
    (if (i32.lt_u (local.get $next) (local.get $end))
      (then
        (local.set $value
          (i32.load (i32.add (i32.load (local.get $next))
            (i32.mul (i32.load offset=4 (local.get $next))
                     (i32.sub (global.get $seat) (i32.ne (global.get $seat) (i32.const 0)))))))
        (local.set $value
          (if (result i32) (i32.gt_s (i32.load offset=8 (local.get $next)) (i32.const 0))
            (then (i32.div_s (local.get $value) (i32.load offset=8 (local.get $next))))
            (else
              (if (result i32) (i32.load offset=8 (local.get $next))
                (then (call $pull (call $thing (local.get $value))))
                (else (call $appearance (call $thing (local.get $value)) (i32.const 4)))))))
        (i32.store (local.get $to) (call $join (i32.load offset=12 (local.get $next)) (local.get $value)))
        (local.set $to (i32.add (local.get $to) (i32.const 4)))
        (local.set $next (i32.add (local.get $next) (i32.const 16)))
        (br $each))))
  (local.get $to))

;; Stamps each thing that a field names, such as a card at which a pawn stands.
(func $stamp_named (local $next i32)
  (global.set $stamp (i32.add (global.get $stamp) (i32.const 1)))
  (local.set $next (call $part (global.get $book) (i32.const 1)))
  (loop $each
    (if (i32.load (local.get $next))
      (then
        (i32.store offset=24 (call $thing (i32.load (i32.load (local.get $next)))) (global.get $stamp))
        (local.set $next (i32.add (local.get $next) (i32.const 4)))
        (br $each)))))

;; Writes a way's traits, and the score that its pull gives it before anything is learnt.
(func $way_traits (param $choice i32) (param $row i32) (param $way i32)
  (local $option i32) (local $name i32) (local $all i32) (local $i i32) (local $pick i32)
  (local $to i32) (local $thing i32) (local $pull i32) (local $most i32)
  (local.set $option (call $option_record (local.get $choice) (local.get $row)))
  (i32.store offset=8 (local.get $way) (local.tee $all (local.tee $name (i32.load (local.get $option)))))
  (local.set $to (i32.add (local.get $way) (i32.const 12)))
  (loop $picks
    (if (i32.and (i32.lt_u (local.get $i) (i32.load offset=4 (local.get $option)))
                 (i32.lt_u (local.get $i) (i32.const 4)))
      (then
        (local.set $pick
          (call $cell (local.get $row) (i32.add (local.get $i) (i32.load (local.get $choice)))))
        (local.set $name (i32.add (local.get $name) (i32.const 1)))
        (if (i32.and (i32.shr_u (i32.load offset=8 (local.get $option)) (local.get $i)) (i32.const 1))
          (then
            (local.set $pick
              (call $appearance (local.tee $thing (call $thing (local.get $pick))) (i32.const 4)))
            (local.set $pull (call $pull (local.get $thing)))
            (if (i32.gt_u (local.get $pull) (local.get $most)) (then (local.set $most (local.get $pull))))
            (i32.store (local.get $to)
              (call $join (i32.xor (local.get $name) (i32.const -1))
                (i32.add (i32.shl (local.get $pull) (i32.const 1))
                         (i32.eq (i32.load offset=24 (local.get $thing)) (global.get $stamp)))))
            (local.set $to (i32.add (local.get $to) (i32.const 4)))))
        (i32.store (local.get $to) (call $join (local.get $name) (local.get $pick)))
        (local.set $to (i32.add (local.get $to) (i32.const 4)))
        (local.set $all (call $join (local.get $all) (local.get $pick)))
        (local.set $i (i32.add (local.get $i) (i32.const 1)))
        (br $picks))))
  (if (i32.gt_u (local.get $i) (i32.const 1))
    (then (i32.store (local.get $to) (local.get $all))
          (local.set $to (i32.add (local.get $to) (i32.const 4)))))
  (i32.store offset=4 (local.get $way) (local.get $to))
  (f32.store (local.get $way)
    (select (f32.add (f32.const 3)
                     (f32.mul (f32.convert_i32_u (local.get $most)) (f32.const 0.5)))
            (f32.const 0) (local.get $most))))

;; Writes the step at $trace, with the chance of each way.
(func $weigh (param $choice i32)
  (local $first i32) (local $ways i32) (local $way i32) (local $nth i32) (local $count i32)
  (local $trait i32) (local $name i32) (local $next i32) (local $end i32) (local $weights i32)
  (local $score f32) (local $best f32) (local $total f32)
  (local.set $weights (select (global.get $rival) (global.get $weights)
                              (i32.and (i32.shr_u (global.get $rival_seats) (global.get $seat)) (i32.const 1))))
  (local.set $first (i32.add (global.get $trace) (i32.const 16)))
  (local.set $way (local.tee $ways (call $position_traits (local.get $choice) (local.get $first))))
  (call $stamp_named)
  (local.set $count (call $offers))
  (local.set $best (f32.const -inf))
  (loop $rows
    (call $way_traits (local.get $choice) (call $offer (local.get $nth)) (local.get $way))
    (local.set $score (f32.load (local.get $way)))
    (local.set $trait (i32.add (local.get $way) (i32.const 8)))
    (local.set $end (i32.load offset=4 (local.get $way)))
    (loop $traits
      (local.set $name (i32.load (local.get $trait)))
      (local.set $next (local.get $first))
      (loop $pairs
        (local.set $score (f32.add (local.get $score)
          (f32.load (i32.add (local.get $weights)
            (i32.and (i32.add (local.get $name) (i32.load (local.get $next))) (i32.const {WEIGHT_MASK}))))))
        (br_if $pairs
          (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 4))) (local.get $ways))))
      (br_if $traits
        (i32.lt_u (local.tee $trait (i32.add (local.get $trait) (i32.const 4))) (local.get $end))))
    (f32.store (local.get $way) (local.get $score))
    (if (f32.gt (local.get $score) (local.get $best)) (then (local.set $best (local.get $score))))
    (local.set $way (i32.add (local.get $way) (i32.const 48)))
    (br_if $rows
      (i32.lt_u (local.tee $nth (i32.add (local.get $nth) (i32.const 1))) (local.get $count))))
  (f32.store (global.get $trace) (global.get $discount))
  (i32.store offset=12 (global.get $trace) (global.get $seat))
  (i32.store offset=4 (global.get $trace) (local.get $ways))
  (i32.store offset=8 (global.get $trace) (local.tee $end (local.get $way)))
  (local.set $way (local.get $ways))
  (loop $powers
    ;; No way's chance falls so low that it is never tried again.
    (local.set $score
      (call $exp2 (f32.max (f32.sub (f32.load (local.get $way)) (local.get $best)) (f32.const -9))))
    (f32.store (local.get $way) (local.get $score))
    (local.set $total (f32.add (local.get $total) (local.get $score)))
    (br_if $powers (i32.lt_u (local.tee $way (i32.add (local.get $way) (i32.const 48))) (local.get $end))))
  (local.set $way (local.get $ways))
  (loop $shares
    (f32.store (local.get $way) (f32.div (f32.load (local.get $way)) (local.get $total)))
    (br_if $shares (i32.lt_u (local.tee $way (i32.add (local.get $way) (i32.const 48))) (local.get $end)))))

;; Draws a way by the policy, and keeps the step in the trace if there is room.
(func $by_habit (param $at i32) (result i32) (local $way i32) (local $nth i32) (local $left f32)
  (local.set $left (call $uniform))
  (if (i32.gt_u (i32.sub (call $offers) (i32.const 2)) (i32.const {MOST_WEIGHED}))
    (then (return (call $offer
      (i32.trunc_sat_f32_u (f32.mul (local.get $left) (f32.convert_i32_u (call $offers))))))))
  (call $weigh (call $choice_record (local.get $at)))
  (local.set $way (i32.load offset=4 (global.get $trace)))
  (loop $ways
    (local.set $left (f32.sub (local.get $left) (f32.load (local.get $way))))
    (if (i32.and (f32.ge (local.get $left) (f32.const 0))
                 (i32.lt_u (i32.add (local.get $nth) (i32.const 1)) (call $offers)))
      (then
        (local.set $nth (i32.add (local.get $nth) (i32.const 1)))
        (local.set $way (i32.add (local.get $way) (i32.const 48)))
        (br $ways))))
  (f32.store (local.get $way) (f32.sub (f32.load (local.get $way)) (f32.const 1)))
  (if (i32.lt_u (global.get $trace) (global.get $trace_end))
    (then (global.set $trace (i32.load offset=8 (global.get $trace)))))
  (call $offer (local.get $nth)))

;; Makes each choice of the trace from `$step` on more likely by `$rate`, or less if that is below 0.
;; It leaves alone those of the seats outside a mask, whose bit 0 is the group's. All ways are drawn
;; toward even chances by `$doubt`, so that the policy does not settle on the first thing that works.
(func $reinforce (param $step i32) (param $seats i32) (param $rate f32) (param $doubt f32)
  (local $way i32) (local $ways i32) (local $trait i32) (local $next i32) (local $weight i32)
  (local $change f32) (local $scale f32) (local $even f32) (local $pace f32)
  (loop $steps
    (if (i32.lt_u (local.get $step) (global.get $trace))
      (then
        (local.set $way (local.tee $ways (i32.load offset=4 (local.get $step))))
        (local.set $pace (f32.mul (local.get $rate) (f32.load (local.get $step))))
        (local.set $scale (f32.div (f32.const 1)
          (f32.convert_i32_u (i32.shr_u (i32.sub (local.get $ways) (i32.add (local.get $step) (i32.const 16)))
                                        (i32.const 2)))))
        (local.set $even (f32.div (f32.const 48)
          (f32.convert_i32_u (i32.sub (i32.load offset=8 (local.get $step)) (local.get $ways)))))
        (loop $each
          (local.set $change (f32.load (local.get $way)))
          (local.set $change (f32.add (f32.mul (local.get $change) (local.get $pace))
            (f32.mul (local.get $doubt)
              (f32.sub (f32.sub (local.get $change) (f32.floor (local.get $change))) (local.get $even)))))
          (if (i32.and (f32.gt (f32.abs (local.get $change)) (f32.const 0.0003))
                       (i32.shr_u (local.get $seats) (i32.load offset=12 (local.get $step))))
            (then
              (local.set $change (f32.mul (local.get $change) (local.get $scale)))
              (local.set $trait (i32.add (local.get $way) (i32.const 8)))
              (loop $traits
                (local.set $next (i32.add (local.get $step) (i32.const 16)))
                (loop $pairs
                  (local.set $weight (i32.add (global.get $weights)
                    (i32.and (i32.add (i32.load (local.get $trait)) (i32.load (local.get $next)))
                             (i32.const {WEIGHT_MASK}))))
                  (f32.store (local.get $weight) (f32.sub (f32.load (local.get $weight)) (local.get $change)))
                  (br_if $pairs
                    (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 4))) (local.get $ways))))
                (br_if $traits (i32.lt_u (local.tee $trait (i32.add (local.get $trait) (i32.const 4)))
                                         (i32.load offset=4 (local.get $way)))))))
          (br_if $each (i32.lt_u (local.tee $way (i32.add (local.get $way) (i32.const 48)))
                                 (i32.load offset=8 (local.get $step)))))
        (local.set $step (local.get $way))
        (br $steps)))))

(func $open_book (param $book i32) (param $weights i32) (param $trace i32)
  (call $seat_bots (i32.const 0))
  (global.set $book (local.get $book))
  (global.set $things (call $part (local.get $book) (i32.const 3)))
  (global.set $weights (local.get $weights))
  (global.set $rival_seats (i32.const 0))
  (global.set $trace (local.get $trace))
  (global.set $trace_end (i32.add (local.get $trace) (i32.const {TRACE_BYTES})))
  (global.set $stamp (i32.const 0)))

;; By how many standard deviations a reward is a surprise. The running variance lies after the weights.
(func $standardised (param $surprise f32) (result f32) (local $variance f32)
  (local.set $variance
    (f32.add (f32.mul (f32.load offset={WEIGHT_MASK+4} (global.get $weights)) (f32.const 0.98))
             (f32.mul (f32.mul (local.get $surprise) (local.get $surprise)) (f32.const 0.02))))
  (f32.store offset={WEIGHT_MASK+4} (global.get $weights) (local.get $variance))
  (f32.div (local.get $surprise) (f32.sqrt (f32.add (local.get $variance) (f32.const 0.001)))))

;; Writes each way that the choice at hand offers: its number, its key, and its chance by the policy, an f32.
;; Gives how many there are, and writes none if that is more than $room.
(func $list_ways (param $room i32) (param $ways i32) (result i32)
  (local $choice i32) (local $nth i32) (local $is_weighed i32)
  (if (i32.gt_u (call $offers) (local.get $room)) (then (return (call $offers))))
  (local.set $choice (call $choice_record (i32.load (i32.const {AT}))))
  (if (local.tee $is_weighed (i32.le_u (call $offers) (i32.const {MOST_WEIGHED})))
    (then (call $weigh (local.get $choice))))
  (loop $each
    (i32.store (local.get $ways) (call $offer (local.get $nth)))
    (i32.store offset=4 (local.get $ways) (call $way_key (local.get $choice) (call $offer (local.get $nth))))
    (f32.store offset=8 (local.get $ways)
      (if (result f32) (local.get $is_weighed)
        (then (f32.load (call $nth (i32.load offset=4 (global.get $trace)) (local.get $nth) (i32.const 48))))
        (else (f32.const 1))))
    (local.set $ways (i32.add (local.get $ways) (i32.const 12)))
    (br_if $each (i32.lt_u (local.tee $nth (i32.add (local.get $nth) (i32.const 1))) (call $offers))))
  (local.get $nth))
