;; Habits for the search: how they are learnt, by games in which every seat plays for its own win,
;; and the exports that use them.

;; Plays $n games from one state. $means has the running mean of the group's and each seat's reward.
;; Gives how many moves were made.
(func (export "self_play") (param $n i32) (param $state i32) (param $dice i64) (param $most i32)
                           (param $rate f64) (param $doubt f64) (param $book i32) (param $weights i32)
                           (param $trace i32) (param $means i32) (result i32)
  (local $i i32) (local $seat i32) (local $mean i32) (local $surprise f32) (local $made i32)
  (call $open_book (local.get $book) (local.get $weights) (local.get $trace))
  (global.set $dice (local.get $dice))
  (global.set $whim (call $mix (local.get $dice)))
  (global.set $playing_out (i32.const 1))
  (global.set $descending (i32.const 1))
  (loop $games
    (global.set $trace (local.get $trace))
    (call $load (local.get $state) (local.get $most) (i32.const 0))
    (call $go_on)
    (local.set $made (i32.add (local.get $made) (call $moves)))
    (local.set $seat (i32.const 0))
    (loop $seats
      (local.set $mean (call $nth (local.get $means) (local.get $seat) (i32.const 4)))
      (local.set $surprise (f32.sub (f32.demote_f64 (call $reward (local.get $seat) (call $share_of_progress)))
                                    (f32.load (local.get $mean))))
      (f32.store (local.get $mean)
        (f32.add (f32.load (local.get $mean)) (f32.mul (local.get $surprise) (f32.const 0.02))))
      (call $reinforce (local.get $trace) (i32.shl (i32.const 1) (local.get $seat))
        (f32.mul (f32.demote_f64 (local.get $rate)) (call $standardised (local.get $surprise)))
        (f32.demote_f64 (f64.mul (local.get $rate) (local.get $doubt))))
      (br_if $seats (i32.le_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1))) (i32.const {SEATS}))))
    (br_if $games (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
  (local.get $made))

;; Plays $n games from one state, with each seat in turn going by the weights of a $rival, and learns
;; nothing. Writes the sum of the rival's rewards, an f64.
(func (export "challenge") (param $n i32) (param $state i32) (param $dice i64) (param $most i32)
                           (param $book i32) (param $weights i32) (param $rival i32) (param $trace i32)
                           (param $total i32) (local $i i32) (local $seat i32)
  (call $open_book (local.get $book) (local.get $weights) (local.get $trace))
  (global.set $trace_end (local.get $trace))
  (global.set $rival (local.get $rival))
  (global.set $dice (local.get $dice))
  (global.set $whim (call $mix (local.get $dice)))
  (global.set $playing_out (i32.const 1))
  (global.set $descending (i32.const 1))
  (f64.store (local.get $total) (f64.const 0))
  (loop $games
    (local.set $seat (i32.add (i32.rem_u (local.get $i) (i32.const {SEATS})) (i32.const 1)))
    (global.set $rival_seats (i32.shl (i32.const 1) (local.get $seat)))
    (call $load (local.get $state) (local.get $most) (i32.const 0))
    (call $go_on)
    (f64.store (local.get $total)
      (f64.add (f64.load (local.get $total)) (call $reward (local.get $seat) (call $share_of_progress))))
    (br_if $games (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n)))))

;; As "search". Nothing is learnt from its games, so the trace keeps none of them.
(func (export "search_by_habit") (param $n i32) (param $worlds i32) (param $kinds i32) (param $dice i64)
                                 (param $bots i32) (param $most i32) (param $exploration f64)
                                 (param $tree i32) (param $places i32) (param $results i32)
                                 (param $book i32) (param $weights i32) (param $trace i32) (result i64)
  (call $open_book (local.get $book) (local.get $weights) (local.get $trace))
  (global.set $trace_end (local.get $trace))
  (global.set $whim (call $mix (local.get $dice)))
  (global.set $habitual (i32.const 1))
  (call $search (local.get $n) (local.get $worlds) (local.get $kinds) (local.get $dice) (local.get $bots)
    (local.get $most) (local.get $exploration) (local.get $tree) (local.get $places) (local.get $results))
  (global.set $habitual (i32.const 0)))

;; As $list_ways, for one state. $n is 1.
(func (export "ways") (param $n i32) (param $state i32) (param $book i32) (param $weights i32)
                      (param $trace i32) (param $room i32) (param $ways i32) (result i32)
  (call $open_book (local.get $book) (local.get $weights) (local.get $trace))
  (call $look_at (local.get $state))
  (call $list_ways (local.get $room) (local.get $ways)))
