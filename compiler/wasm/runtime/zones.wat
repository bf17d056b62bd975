;; Moving things, and who sees them.
;;
;; ZONES has, for each thing, the address of its record as a zone:
;;   0 the first id that it accepts   4 how many ids   8 the address of its count
;;   12 that of its bottom thing      16 its capacity  20 whether it is ordered  24 its viewers
;; The record of a thing that is no zone accepts nothing.
;; TURNS has a byte for each thing: whether a move changes who sees it.

(func $place_of (param $thing i32) (result i32)
  (local.set $thing (i32.sub (local.get $thing) (i32.const {FIRST_PLACED})))
  (if (result i32) (i32.lt_u (local.get $thing) (i32.const {PLACED}))
    (then (i32.load offset={PLACE} (i32.shl (local.get $thing) (i32.const 2))))
    (else (i32.const 0))))

(func $seen_by (param $thing i32) (result i32)
  (local.set $thing (i32.sub (local.get $thing) (i32.const {FIRST_HIDDEN})))
  (if (result i32) (i32.lt_u (local.get $thing) (i32.const {HIDDEN}))
    (then (i32.load offset={SEEN} (i32.shl (local.get $thing) (i32.const 2))))
    (else (i32.const {EVERYONE}))))

(func $set_seen (param $thing i32) (param $seats i32)
  (local.set $thing (i32.sub (local.get $thing) (i32.const {FIRST_HIDDEN})))
  (if (i32.lt_u (local.get $thing) (i32.const {HIDDEN}))
    (then (i32.store offset={SEEN} (i32.shl (local.get $thing) (i32.const 2)) (local.get $seats)))))

;; A zone with no order is kept sorted. These two go four things at a time, with no branch that
;; depends on where the thing lies. Lanes past the zone's things are written back as they were.

;; $count is how many things are left without it.
(func $sorted_without (param $at i32) (param $count i32) (param $thing i32)
  (local $old v128) (local $left v128)
  (local.set $left (i32x4.sub (i32x4.splat (local.get $count)) (v128.const i32x4 0 1 2 3)))
  (loop $four
    (local.set $old (v128.load (local.get $at)))
    (v128.store (local.get $at)
      (v128.bitselect
        (local.get $old)
        (v128.and
          (i8x16.shuffle 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19
                         (local.get $old) (v128.load offset=16 (local.get $at)))
          (i32x4.gt_s (local.get $left) (v128.const i32x4 0 0 0 0)))
        (v128.or (i32x4.lt_s (local.get $old) (i32x4.splat (local.get $thing)))
                 (i32x4.lt_s (local.get $left) (v128.const i32x4 0 0 0 0)))))
    (local.set $at (i32.add (local.get $at) (i32.const 16)))
    (local.set $left (i32x4.sub (local.get $left) (v128.const i32x4 4 4 4 4)))
    (br_if $four (i32.ge_s (local.tee $count (i32.sub (local.get $count) (i32.const 4))) (i32.const 0)))))

;; $count is how many things there are before it comes. Each place takes the middle one of what it
;; held, what the place below held, and the thing. Less 1 and with no sign, an empty place is highest.
(func $sorted_with (param $at i32) (param $count i32) (param $thing i32)
  (local $old v128) (local $below v128) (local $left v128)
  (local.set $left (i32x4.sub (i32x4.splat (local.get $count)) (v128.const i32x4 0 1 2 3)))
  (loop $four
    (local.set $below
      (i8x16.shuffle 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27
                     (local.get $old) (local.tee $old (v128.load (local.get $at)))))
    (v128.store (local.get $at)
      (v128.bitselect
        (local.get $old)
        (i32x4.add (v128.const i32x4 1 1 1 1)
          (i32x4.min_u
            (i32x4.sub (local.get $old) (v128.const i32x4 1 1 1 1))
            (i32x4.sub (i32x4.max_u (local.get $below) (i32x4.splat (local.get $thing)))
                       (v128.const i32x4 1 1 1 1))))
        (i32x4.lt_s (local.get $left) (v128.const i32x4 0 0 0 0))))
    (local.set $at (i32.add (local.get $at) (i32.const 16)))
    (local.set $left (i32x4.sub (local.get $left) (v128.const i32x4 4 4 4 4)))
    (br_if $four (i32.ge_s (local.tee $count (i32.sub (local.get $count) (i32.const 4))) (i32.const 0)))))

(func $take_out (param $thing i32) (param $zone i32)
  (local $count i32) (local $from i32) (local $to i32) (local $end i32) (local $held i32)
  (local.set $zone (i32.load offset={ZONES} (i32.shl (local.get $zone) (i32.const 2))))
  (local.set $count (i32.sub (i32.load (i32.load offset=8 (local.get $zone))) (i32.const 1)))
  (i32.store (i32.load offset=8 (local.get $zone)) (local.get $count))
  (local.set $to (local.tee $from (i32.load offset=12 (local.get $zone))))
  (if (i32.eqz (i32.load offset=20 (local.get $zone)))
    (then (return (call $sorted_without (local.get $from) (local.get $count) (local.get $thing)))))
  (local.set $end (i32.add (local.get $from) (i32.shl (local.get $count) (i32.const 2))))
  (if (i32.ne (i32.load (local.get $end)) (local.get $thing))
    (then
      (loop $close_up
        (i32.store (local.get $to) (local.tee $held (i32.load (local.get $from))))
        (local.set $to (i32.add (local.get $to)
          (i32.shl (i32.ne (local.get $held) (local.get $thing)) (i32.const 2))))
        (br_if $close_up
          (i32.le_u (local.tee $from (i32.add (local.get $from) (i32.const 4))) (local.get $end))))))
  (i32.store (local.get $end) (i32.const 0)))

(func $remove (param $at i32) (param $thing i32) (result i32) (local $source i32)
  (if (i32.eqz (local.get $thing))
    (then (return (call $fault (local.get $at) (i32.const {NOTHING_THERE}) (i32.const 0)))))
  (if (local.tee $source (call $place_of (local.get $thing)))
    (then
      (call $take_out (local.get $thing) (local.get $source))
      (i32.store offset={PLACE}
        (i32.shl (i32.sub (local.get $thing) (i32.const {FIRST_PLACED})) (i32.const 2))
        (i32.const 0))))
  (i32.const 0))

(func $move (param $at i32) (param $thing i32) (param $id i32) (param $under i32) (result i32)
  (local $zone i32) (local $place i32) (local $source i32) (local $count i32)
  (local $bottom i32) (local $to i32)
  (if (i32.eqz (local.get $thing))
    (then (return (call $fault (local.get $at) (i32.const {NOTHING_THERE}) (i32.const 0)))))
  (local.set $zone (i32.load offset={ZONES} (i32.shl
    (select (local.get $id) (i32.const 0) (i32.lt_u (local.get $id) (i32.const {THINGS})))
    (i32.const 2))))
  (if (i32.ge_u (i32.sub (local.get $thing) (i32.load (local.get $zone)))
                (i32.load offset=4 (local.get $zone)))
    (then (return (call $fault (local.get $at) (i32.const {WRONG_ZONE}) (local.get $id)))))
  (local.set $place (i32.shl (i32.sub (local.get $thing) (i32.const {FIRST_PLACED})) (i32.const 2)))
  (local.set $source (i32.load offset={PLACE} (local.get $place)))
  (if (i32.and (i32.ne (local.get $source) (local.get $id))
               (i32.eq (i32.load (i32.load offset=8 (local.get $zone)))
                       (i32.load offset=16 (local.get $zone))))
    (then (return (call $fault (local.get $at) (i32.const {ZONE_FULL}) (local.get $id)))))
  (if (local.get $source) (then (call $take_out (local.get $thing) (local.get $source))))
  (i32.store offset={PLACE} (local.get $place) (local.get $id))
  (if (i32.load8_u offset={TURNS} (local.get $thing))
    (then (i32.store offset={SEEN}
      (i32.shl (i32.sub (local.get $thing) (i32.const {FIRST_HIDDEN})) (i32.const 2))
      (i32.load offset=24 (local.get $zone)))))

  (local.set $count (i32.load (i32.load offset=8 (local.get $zone))))
  (i32.store (i32.load offset=8 (local.get $zone)) (i32.add (local.get $count) (i32.const 1)))
  (local.set $bottom (i32.load offset=12 (local.get $zone)))
  (if (i32.eqz (i32.load offset=20 (local.get $zone)))
    (then
      (call $sorted_with (local.get $bottom) (local.get $count) (local.get $thing))
      (return (i32.const 0))))
  (local.set $to (i32.add (local.get $bottom) (i32.shl (local.get $count) (i32.const 2))))
  (loop $make_room
    (if (i32.and (local.get $under) (i32.ne (local.get $to) (local.get $bottom)))
      (then
        (i32.store (local.get $to)
          (i32.load (local.tee $to (i32.sub (local.get $to) (i32.const 4)))))
        (br $make_room))))
  (i32.store (local.get $to) (local.get $thing))
  (i32.const 0))

;; Makes a list of the first rows: their number, each of them, and zeros up to $room items.
(func $keep_rows (param $list i32) (param $count i32) (param $room i32)
  (i32.store (local.get $list) (local.get $count))
  (loop $item
    (if (local.get $room)
      (then
        (local.set $room (i32.sub (local.get $room) (i32.const 1)))
        (i32.store offset=4 (i32.add (local.get $list) (i32.shl (local.get $room) (i32.const 2)))
          (select (i32.load offset={ROWS} (i32.shl (local.get $room) (i32.const 2))) (i32.const 0)
                  (i32.lt_u (local.get $room) (local.get $count))))
        (br $item)))))
