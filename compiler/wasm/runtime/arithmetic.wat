;; Division, dice and hashing. A name in braces is filled in by module.py.

(global $dice (export "dice") (mut i64) (i64.const 0))

;; Rounds down, and gives 0 for a divisor of 0. In 64 bits the one overflow cannot trap.
(func $divide (param $a i32) (param $b i32) (result i32)
  (if (i32.eqz (local.get $b)) (then (return (i32.const 0))))
  (i32.wrap_i64
    (i64.div_s
      (i64.sub (i64.extend_i32_s (local.get $a))
               (i64.extend_i32_s (call $mod (local.get $a) (local.get $b))))
      (i64.extend_i32_s (local.get $b)))))

;; Has the sign of the divisor.
(func $mod (param $a i32) (param $b i32) (result i32) (local $rest i32)
  (if (i32.eqz (local.get $b)) (then (return (i32.const 0))))
  (local.set $rest (i32.rem_s (local.get $a) (local.get $b)))
  (select (i32.add (local.get $rest) (local.get $b)) (local.get $rest)
    (i32.and (i32.ne (local.get $rest) (i32.const 0))
             (i32.lt_s (i32.xor (local.get $rest) (local.get $b)) (i32.const 0)))))

(func $below (export "below") (param $limit i32) (result i32)
  (global.set $dice
    (i64.add (i64.mul (global.get $dice) (i64.const {MULTIPLIER})) (i64.const {INCREMENT})))
  (i32.wrap_i64
    (i64.shr_u
      (i64.mul (i64.shr_u (global.get $dice) (i64.const 32)) (i64.extend_i32_u (local.get $limit)))
      (i64.const 32))))

(func $mix (param $x i64) (result i64)
  (local.set $x (i64.mul (i64.xor (local.get $x) (i64.shr_u (local.get $x) (i64.const 30)))
                         (i64.const {FIRST_MIXER})))
  (local.set $x (i64.mul (i64.xor (local.get $x) (i64.shr_u (local.get $x) (i64.const 27)))
                         (i64.const {SECOND_MIXER})))
  (i64.xor (local.get $x) (i64.shr_u (local.get $x) (i64.const 31))))

(func $hash (param $hash i64) (param $from i32) (param $words i32) (result i64)
  (loop $word
    (local.set $hash
      (i64.mul (i64.add (local.get $hash) (i64.load32_u (local.get $from)))
               (i64.const {FIRST_MIXER})))
    (local.set $hash (i64.xor (local.get $hash) (i64.shr_u (local.get $hash) (i64.const 32))))
    (local.set $from (i32.add (local.get $from) (i32.const 4)))
    (br_if $word (local.tee $words (i32.sub (local.get $words) (i32.const 1)))))
  (call $mix (local.get $hash)))

(func (export "dice_for_game") (param $seed i64) (param $game i64) (result i64)
  (call $mix
    (i64.add (call $mix (i64.add (local.get $seed) (i64.const {GOLDEN})))
             (i64.mul (i64.add (local.get $game) (i64.const 1)) (i64.const {GOLDEN})))))
