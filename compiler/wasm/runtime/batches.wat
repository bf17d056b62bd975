;; The exports. Each works through $n states or games, at least one, since a call from the host
;; costs as much as a hundred small games. Every array lies in the arena, with 16 spare bytes after it.
;; A pause is written as its status, seat and ways.

(global (export "format") i32 (i32.const 1))
(global (export "arena") i32 (i32.const {ARENA}))
(global (export "rows") i32 (i32.const {ROWS}))
(global (export "initial") i32 (i32.const {INITIAL}))
(global (export "slots") i32 (i32.const {SLOTS}))
(global (export "seats") i32 (i32.const {SEATS}))
(global (export "play_rule") i32 (i32.const {PLAY}))
(global (export "play_link") i32 (i32.const {PLAY_LINK}))
(global (export "result_words") i32 (i32.const {RESULT_WORDS}))

(func $nth (param $array i32) (param $index i32) (param $bytes i32) (result i32)
  (i32.add (local.get $array) (i32.mul (local.get $index) (local.get $bytes))))

(func $state (param $states i32) (param $index i32) (result i32)
  (i32.add (local.get $states) (i32.mul (local.get $index) (i32.const {BYTES}))))

(func $write_pause (param $to i32) (local $waits i32)
  (i32.store (local.get $to) (call $status))
  (local.set $waits (i32.le_u (i32.load (local.get $to)) (i32.const {CHANCE})))
  (i32.store offset=4 (local.get $to) (select (global.get $seat) (i32.const 0) (local.get $waits)))
  (i32.store offset=8 (local.get $to) (select (global.get $ways) (i32.const 0) (local.get $waits))))

;; Fills the rows of a state's pause, and makes no move.
(func $look_at (param $state i32)
  (call $load (local.get $state) (i32.const 0) (i32.const 0))
  (call $go_on))

(func (export "enter") (param $n i32) (param $states i32) (param $rule i32) (param $link i32)
                       (param $after i32) (local $i i32)
  (call $seat_bots (i32.const 0))
  (loop $each
    (call $load (call $state (local.get $states) (local.get $i)) (i32.const 0) (i32.const 0))
    (i32.store offset={STATE} (i32.shl (local.get $link) (i32.const 2)) (i32.const 0))
    (drop (call $run (local.get $rule) (i32.const 0)))
    (call $save (call $state (local.get $after) (local.get $i)))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

(func (export "pauses") (param $n i32) (param $states i32) (param $pauses i32) (local $i i32)
  (call $seat_bots (i32.const 0))
  (loop $each
    (call $look_at (call $state (local.get $states) (local.get $i)))
    (call $write_pause (call $nth (local.get $pauses) (local.get $i) (i32.const 12)))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

(func (export "read") (param $n i32) (param $states i32) (param $readings i32) (local $i i32)
  (loop $each
    (call $copy (i32.const {STATE}) (call $state (local.get $states) (local.get $i)))
    (call $read (call $nth (local.get $readings) (local.get $i) (i32.const {READING_BYTES})))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

(func (export "hashes") (param $n i32) (param $states i32) (param $hashes i32) (local $i i32)
  (loop $each
    (i64.store (call $nth (local.get $hashes) (local.get $i) (i32.const 8))
      (call $hash_state (call $state (local.get $states) (local.get $i))))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; Writes each move as the number of its state, the move and its weight. Gives how many there are.
(func (export "moves") (param $n i32) (param $states i32) (param $moves i32) (result i32)
  (local $i i32) (local $row i32) (local $move i32) (local $is_chance i32)
  (local $first i32) (local $same i32) (local $end i32)
  (call $seat_bots (i32.const 0))
  (local.set $end (local.get $moves))
  (loop $each
    (call $look_at (call $state (local.get $states) (local.get $i)))
    (local.set $is_chance (i32.eq (call $status) (i32.const {CHANCE})))
    (local.set $first (local.get $end))
    (local.set $row (i32.const 0))
    (loop $rows
      (if (i32.lt_u (local.get $row) (call $offers))
        (then
          (local.set $move
            (select (call $cell (local.get $row) (i32.const 0)) (call $offer (local.get $row))
                    (local.get $is_chance)))
          (i32.store (local.get $end) (local.get $i))
          (i32.store offset=4 (local.get $end) (local.get $move))
          (i32.store offset=8 (local.get $end) (i32.const 0))
          (local.set $same (select (local.get $first) (local.get $end) (local.get $is_chance)))
          (loop $earlier
            (if (i32.ne (i32.load offset=4 (local.get $same)) (local.get $move))
              (then (local.set $same (i32.add (local.get $same) (i32.const 12))) (br $earlier))))
          (i32.store offset=8 (local.get $same)
            (i32.add (i32.load offset=8 (local.get $same)) (i32.const 1)))
          (if (i32.eq (local.get $same) (local.get $end))
            (then (local.set $end (i32.add (local.get $end) (i32.const 12)))))
          (local.set $row (i32.add (local.get $row) (i32.const 1)))
          (br $rows))))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (i32.div_u (i32.sub (local.get $end) (local.get $moves)) (i32.const 12)))

;; Makes moves that are laid out as "moves" writes them. Gives how many, up to one not on offer.
(func (export "step") (param $n i32) (param $states i32) (param $moves i32)
                      (param $after i32) (param $pauses i32) (result i32) (local $i i32)
  (call $seat_bots (i32.const 0))
  (global.set $forced (i32.const 1))
  (loop $each
    (global.set $wanted (i32.load offset=4 (local.get $moves)))
    (call $load (call $state (local.get $states) (i32.load (local.get $moves)))
                (i32.const 1) (i32.const 0))
    (call $go_on)
    (if (global.get $slow) (then (return (local.get $i))))
    (call $save (call $state (local.get $after) (local.get $i)))
    (call $write_pause (call $nth (local.get $pauses) (local.get $i) (i32.const 12)))
    (local.set $moves (i32.add (local.get $moves) (i32.const 12)))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $n))

;; Makes $n moves in one state, which it changes. With $stops, it goes no further than the next choice.
;; Gives how many it made, or 0 if one was not on offer.
(func (export "replay") (param $n i32) (param $state i32) (param $moves i32) (param $stops i32)
                        (result i32) (local $i i32)
  (call $seat_bots (i32.const 0))
  (global.set $forced (i32.const 1))
  (loop $each
    (global.set $wanted (i32.load (call $nth (local.get $moves) (local.get $i) (i32.const 4))))
    (call $load (local.get $state) (i32.const 1) (i32.const 0))
    (call $go_on)
    (if (global.get $slow) (then (return (i32.const 0))))
    (call $save (local.get $state))
    (br_if $each (i32.and (i32.or (i32.eqz (local.get $stops)) (i32.eq (call $status) (i32.const {CHANCE})))
                          (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))
  (local.get $i))

;; Lets the bots or the dice make one move in each state, and writes which it was.
(func (export "advance") (param $n i32) (param $dice i32) (param $states i32) (param $bots i32)
                         (param $after i32) (param $made i32) (local $i i32)
  (call $seat_bots (local.get $bots))
  (loop $each
    (global.set $dice (i64.load (call $nth (local.get $dice) (local.get $i) (i32.const 8))))
    (call $load (call $state (local.get $states) (local.get $i)) (i32.const 1) (i32.const 0))
    (call $go_on)
    (call $save (call $state (local.get $after) (local.get $i)))
    (i64.store (call $nth (local.get $dice) (local.get $i) (i32.const 8)) (global.get $dice))
    (i32.store (call $nth (local.get $made) (local.get $i) (i32.const 4)) (global.get $made))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; Game i begins at state i mod $kinds of $starts or, if there is none, with `play`.
;; Its dice are changed in place. Its result is its status, ending, winners, fault, node, moves and
;; decisions, then its readings and its hits. $after may be 0.
(func (export "play") (param $n i32) (param $dice i32) (param $starts i32) (param $kinds i32)
                      (param $bots i32) (param $most i32)
                      (param $results i32) (param $after i32) (param $counts i32)
  (local $i i32) (local $quickly i32) (local $moves i32)
  (call $seat_bots (local.get $bots))
  (local.set $quickly (i32.and (global.get $careless) (i32.eqz (i32.const {WATCHED_BYTES}))))
  (loop $each
    (global.set $dice (i64.load (local.get $dice)))
    (if (i32.const {WATCHED_BYTES})
      (then
        (global.set $hits (i32.add (local.get $results) (i32.const {HITS})))
        (memory.fill (global.get $hits) (i32.const 0xff) (i32.const {WATCHED_BYTES}))))
    (if (i32.const {MARK_COUNT})
      (then (memory.fill (i32.const {MARKS}) (i32.const 0) (i32.const {MARK_COUNT}))))
    (if (local.get $kinds)
      (then
        (call $load (call $state (local.get $starts) (i32.rem_u (local.get $i) (local.get $kinds)))
                    (local.get $most) (local.get $quickly))
        (call $go_on))
      (else
        (call $load (i32.const {INITIAL}) (local.get $most) (local.get $quickly))
        (drop (call $run (i32.const {PLAY}) (i32.const 0)))))
    (i64.store (local.get $dice) (global.get $dice))
    (local.set $moves (call $moves))
    (i32.store (local.get $results) (call $status))
    (i32.store offset=4 (local.get $results) (i32.load (i32.const {ENDING})))
    (i32.store offset=8 (local.get $results) (i32.load (i32.const {WINNERS})))
    (i32.store offset=12 (local.get $results) (i32.load (i32.const {FAULT})))
    (i32.store offset=16 (local.get $results) (i32.load (i32.const {AT})))
    (i32.store offset=20 (local.get $results) (local.get $moves))
    (i32.store offset=24 (local.get $results) (i32.sub (local.get $moves) (global.get $chances)))
    (if (i32.const {READING_BYTES}) (then (call $read (i32.add (local.get $results) (i32.const 28)))))
    (if (i32.const {WATCHED_BYTES})
      (then (if (i32.eq (call $status) (i32.const {ENDED}))
        (then (call $watch (global.get $hits) (local.get $moves))))))
    (if (i32.const {MARK_COUNT}) (then (call $count_marks (local.get $counts))))
    (if (local.get $after) (then (call $save (call $state (local.get $after) (local.get $i)))))
    (local.set $dice (i32.add (local.get $dice) (i32.const 8)))
    (local.set $results (i32.add (local.get $results) (i32.const {RESULT_BYTES})))
    (br_if $each (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

(func $count_marks (param $counts i32) (local $mark i32)
  (loop $four
    (v128.store (local.get $counts)
      (i32x4.add (v128.load (local.get $counts))
        (i32x4.extend_low_i16x8_u (v128.load8x8_u offset={MARKS} (local.get $mark)))))
    (local.set $counts (i32.add (local.get $counts) (i32.const 16)))
    (br_if $four
      (i32.lt_u (local.tee $mark (i32.add (local.get $mark) (i32.const 4))) (i32.const {MARK_COUNT})))))
