;; Plays guessed histories, and holds each move of them to what a seat observed.
;;
;; A step of a history is 4 + {ROW_BYTES} bytes: how it is to be taken, and then the row of its move.
;;   0 any row that agrees   1 this row   2 this row if it agrees, and else any
;; A row agrees if the slot at $sum, after it, has what the seat's own observations added up to.

(global $sum (mut i32) (i32.const 0))
(global $observed (mut i32) (i32.const 0))

(func $row_address (param $row i32) (result i32)
  (call $nth (i32.const {ROWS}) (local.get $row) (i32.shl (global.get $width) (i32.const 2))))

;; Makes a move from a state, which it leaves as it is. Gives whether the move agrees.
(func $agrees (param $state i32) (param $move i32) (result i32)
  (global.set $wanted (local.get $move))
  (call $load (local.get $state) (i32.const 1) (i32.const 0))
  (call $go_on)
  (i32.and (i32.eqz (i32.or (global.get $slow) (i32.load (i32.const {FAULT}))))
           (i32.eq (i32.load (global.get $sum)) (global.get $observed))))

;; Takes one step, in place, and writes its row. Gives how likely it was to agree, or 0 if it did not.
;; Among more than a dozen ways, it looks only for the first that does.
(func $take_step (param $state i32) (param $step i32) (param $rows i32) (result f32)
  (local $ways i32) (local $bytes i32) (local $is_chance i32) (local $row i32) (local $taken i32)
  (local $found i32) (local $tries i32) (local $at i32)
  (call $look_at (local.get $state))
  (if (i32.gt_u (call $status) (i32.const {CHANCE})) (then (return (f32.const 0))))
  (local.set $is_chance (call $status))
  (local.set $ways (global.get $ways))
  (local.set $bytes (i32.shl (global.get $width) (i32.const 2)))
  (if (i32.gt_u (local.get $ways) (i32.const {MOST_FOLLOWED})) (then (return (f32.const 0))))
  (if (i32.load (local.get $step))
    (then
      (loop $each
        (local.set $at (i32.const 0))
        (loop $columns
          (if (i32.eq (i32.load offset={ROWS} (i32.add (i32.mul (local.get $row) (local.get $bytes)) (local.get $at)))
                      (i32.load offset=4 (i32.add (local.get $step) (local.get $at))))
            (then
              (br_if $columns (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $bytes)))
              (local.set $taken (local.get $row))
              (local.set $found (i32.add (local.get $found) (i32.const 1))))))
        (br_if $each (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 1))) (local.get $ways))))
      (if (local.get $found)
        (then (if (call $agrees (local.get $state)
                        (select (i32.load offset=4 (local.get $step)) (local.get $taken) (local.get $is_chance)))
          (then
            (call $save (local.get $state))
            (i32.store (local.get $step) (i32.const 1))
            (return (f32.div (f32.convert_i32_u (local.get $found)) (f32.convert_i32_u (local.get $ways))))))))
      (if (i32.eq (i32.load (local.get $step)) (i32.const 1)) (then (return (f32.const 0))))
      (local.set $found (i32.const 0))
      (call $look_at (local.get $state))))
  (memory.copy (local.get $rows) (i32.const {ROWS}) (i32.mul (local.get $ways) (local.get $bytes)))
  (loop $each
    (local.set $row
      (if (result i32) (i32.le_u (local.get $ways) (i32.const 12))
        (then (local.get $tries))
        (else (call $below (local.get $ways)))))
    (local.set $at (call $nth (local.get $rows) (local.get $row) (local.get $bytes)))
    (local.set $at (select (i32.load (local.get $at)) (local.get $row) (local.get $is_chance)))
    (if (call $agrees (local.get $state) (local.get $at))
      (then
        (if (i32.eqz (call $below (local.tee $found (i32.add (local.get $found) (i32.const 1)))))
          (then (local.set $taken (local.get $row))))))
    (local.set $tries (i32.add (local.get $tries) (i32.const 1)))
    (br_if $each
      (select (i32.lt_u (local.get $tries) (local.get $ways))
              (i32.and (i32.eqz (local.get $found)) (i32.lt_u (local.get $tries) (i32.shl (local.get $ways) (i32.const 1))))
              (i32.le_u (local.get $ways) (i32.const 12)))))
  (if (i32.eqz (local.get $found)) (then (return (f32.const 0))))
  (local.set $at (call $nth (local.get $rows) (local.get $taken) (local.get $bytes)))
  (i32.store (local.get $step) (i32.const 1))
  (memory.copy (i32.add (local.get $step) (i32.const 4)) (local.get $at) (local.get $bytes))
  (drop (call $agrees (local.get $state) (select (i32.load (local.get $at)) (local.get $taken) (local.get $is_chance))))
  (call $save (local.get $state))
  (select (f32.div (f32.convert_i32_u (local.get $found)) (f32.convert_i32_u (local.get $ways))) (f32.const 1)
          (i32.le_u (local.get $ways) (i32.const 12))))

;; Takes $length steps in each of $n states, and changes both. For each it writes an f64:
;; the product of its steps' likelihoods, or 0 if one did not agree.
(func (export "follow") (param $n i32) (param $states i32) (param $steps i32) (param $length i32)
                        (param $observations i32) (param $sum i32) (param $dice i64)
                        (param $rows i32) (param $likelihoods i32)
  (local $i i32) (local $t i32) (local $product f64)
  (call $seat_bots (i32.const 0))
  (global.set $forced (i32.const 1))
  (global.set $sum (local.get $sum))
  (global.set $dice (local.get $dice))
  (loop $each
    (local.set $product (f64.const 1))
    (local.set $t (i32.const 0))
    (loop $moves
      (global.set $observed (i32.load (call $nth (local.get $observations) (local.get $t) (i32.const 4))))
      (local.set $product (f64.mul (local.get $product) (f64.promote_f32
        (call $take_step (call $state (local.get $states) (local.get $i))
          (call $nth (local.get $steps) (i32.add (i32.mul (local.get $i) (local.get $length)) (local.get $t))
                     (i32.const {ROW_BYTES+4}))
          (local.get $rows)))))
      (if (f64.gt (local.get $product) (f64.const 0))
        (then
          (local.set $product (f64.max (local.get $product) (f64.const 1e-200)))
          (br_if $moves (i32.lt_u (local.tee $t (i32.add (local.get $t) (i32.const 1))) (local.get $length))))))
    (f64.store (call $nth (local.get $likelihoods) (local.get $i) (i32.const 8)) (local.get $product))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; Makes a move in a state, in place, and writes its row. $n is 1.
(func (export "record") (param $n i32) (param $state i32) (param $move i32) (param $row i32)
  (call $seat_bots (i32.const 0))
  (call $look_at (local.get $state))
  (if (call $status)
    (then (i32.store (local.get $row) (local.get $move)))
    (else (memory.copy (local.get $row) (call $row_address (local.get $move))
                       (i32.shl (global.get $width) (i32.const 2)))))
  (global.set $forced (i32.const 1))
  (drop (call $agrees (local.get $state) (local.get $move)))
  (call $save (local.get $state)))
