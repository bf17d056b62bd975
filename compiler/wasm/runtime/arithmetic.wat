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

;; As $hash, but in four strands that the processor runs side by side. A state has over 4 words.
(func $hash_state (param $from i32) (result i64)
  (local $a i64) (local $b i64) (local $c i64) (local $d i64) (local $words i32)
  (local.set $words (i32.const {SLOTS}))
  (local.set $a (local.tee $b (local.tee $c (local.tee $d (i64.const {GOLDEN})))))
  (loop $four
    (local.set $a (i64.mul (i64.add (local.get $a) (i64.load32_u offset=0 (local.get $from)))
                           (i64.const {FIRST_MIXER})))
    (local.set $a (i64.xor (local.get $a) (i64.shr_u (local.get $a) (i64.const 32))))
    (local.set $b (i64.mul (i64.add (local.get $b) (i64.load32_u offset=4 (local.get $from)))
                           (i64.const {FIRST_MIXER})))
    (local.set $b (i64.xor (local.get $b) (i64.shr_u (local.get $b) (i64.const 32))))
    (local.set $c (i64.mul (i64.add (local.get $c) (i64.load32_u offset=8 (local.get $from)))
                           (i64.const {FIRST_MIXER})))
    (local.set $c (i64.xor (local.get $c) (i64.shr_u (local.get $c) (i64.const 32))))
    (local.set $d (i64.mul (i64.add (local.get $d) (i64.load32_u offset=12 (local.get $from)))
                           (i64.const {FIRST_MIXER})))
    (local.set $d (i64.xor (local.get $d) (i64.shr_u (local.get $d) (i64.const 32))))
    (local.set $from (i32.add (local.get $from) (i32.const 16)))
    (br_if $four (i32.gt_u (local.tee $words (i32.sub (local.get $words) (i32.const 4))) (i32.const 4))))
  (call $hash
    (i64.add (local.get $a)
      (call $mix (i64.add (local.get $b) (call $mix (i64.add (local.get $c) (call $mix (local.get $d)))))))
    (local.get $from) (local.get $words)))

(func (export "dice_for_game") (param $seed i64) (param $game i64) (result i64)
  (call $mix
    (i64.add (call $mix (i64.add (local.get $seed) (i64.const {GOLDEN})))
             (i64.mul (i64.add (local.get $game) (i64.const 1)) (i64.const {GOLDEN})))))
