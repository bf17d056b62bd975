// Pages of faces. Where each lies has been worked out already: nothing here scales a card.
#import "common.typ": data, themed
#import "parts.typ": at, hairline, is-turned, millimetres, ruler, sides, titling
#import "front.typ": front
#import "back.typ": back
#import "token.typ": token
#import "map.typ": map-piece
#import "playing.typ": playing-card
#import "tile.typ": tile
#show: themed
#set text(hyphenate: false, size: 9pt, dir: ltr)
#set par(leading: 0.5em, spacing: 0.7em)

#let painters = (Front: front, Back: back, MapPiece: map-piece, Token: token, PlayingCard: playing-card, Tile: tile)
#let accent = rgb(data.theme.accent)

#let drawn(face, bleed) = {
  let (wide, high) = sides(face)
  let (width, height) = millimetres(face.size)
  let painted = box(width: wide, height: high, painters.at(face.type)(face, bleed))
  if is-turned(face) { painted = rotate(-90deg, reflow: true, painted) }
  box(width: width + 2 * bleed, height: height + 2 * bleed, clip: true, at(bleed, bleed, painted))
}

#let sheet(given, width, height) = {
  for (number, x, y, turned, bleed) in given.faces {
    let (face, bleed) = (data.faces.at(number), bleed * 1mm)
    let body = drawn(if face.type == "Token" { face + (outline: given.outlines) } else { face }, bleed)
    at(x * 1mm - bleed, y * 1mm - bleed, if turned { rotate(180deg, body) } else { body })
  }
  for (x, y, to-x, to-y) in given.marks.map(millimetres) {
    place(line(start: (x, y), end: (to-x, to-y), stroke: hairline))
  }
  if given.fold {
    place(line(start: (width / 2, 3mm), end: (width / 2, height - 3mm), stroke: (thickness: 0.6pt, dash: "dotted")))
  }
  // The note stands in the widest margin, beyond the crop marks.
  let (left, top, right, bottom) = millimetres(given.used)
  let note(length) = box(width: length, height: 2mm, align(center + horizon, text(size: 6pt, fill: luma(70))[#given.note #h(3mm) #ruler(given.ruler)]))
  let room = (left, top, width - right, height - bottom)
  let widest = calc.max(..room)
  let out = calc.max(0.1mm, calc.min(widest - 7mm, 8mm))
  let side = room.position(margin => margin > widest - 0.01mm)
  if calc.even(side) {
    at(if side == 0 { out } else { width - out - 2mm }, 0mm, rotate(-90deg, reflow: true, note(height)))
  } else { at(0mm, if side == 1 { out } else { height - out - 2mm }, note(width)) }
}

#let headed(given) = {
  set text(size: 11pt, fill: black)
  block(below: 1em, titling(size: 20pt, weight: "semibold", fill: accent, given.title))
  for note in given.notes { par(note) }
}

#let packing(given) = {
  block(below: 0.9em, titling(size: 11pt, fill: accent, smallcaps(given.game)))
  headed(given)
  set text(size: 10.5pt, fill: black)
  v(1em)
  table(
    columns: (auto, 1fr, auto, auto),
    align: (left, left, right, right),
    inset: (x: 0.7em, y: 0.55em),
    stroke: (_, y) => (bottom: if y == 0 { 0.6pt + accent } else { 0.3pt + luma(190) }),
    table.header(..given.head.map(cell => text(fill: accent, weight: "bold", cell))),
    ..given.rows.flatten(),
  )
}

#let target(scales) = {
  for angle in (0deg, 90deg) {
    place(line(start: (-14mm * calc.cos(angle), -14mm * calc.sin(angle)), angle: angle, length: 28mm, stroke: if scales { hairline } else { 0.9pt }))
  }
  if scales {
    for half in range(-20, 21).filter(half => half != 0) {
      let (along, reach) = (half * 0.5mm, if calc.rem(half, 10) == 0 { 2.4mm } else if calc.even(half) { 1.5mm } else { 0.7mm })
      place(line(start: (along, 0mm), end: (along, reach), stroke: hairline))
      place(line(start: (0mm, along), end: (-reach, along), stroke: hairline))
      if calc.rem(half, 10) == 0 {
        let label = box(width: 8mm, height: 3mm, align(center + horizon, text(size: 6.5pt)[#if half > 0 [+]#(half / 2)]))
        at(along - 4mm, -3.4mm, label)
        at(-1mm, along - 1.5mm, label)
      }
    }
  }
}

#let calibration(given, width, height) = {
  let (right, down) = millimetres(given.offset)
  let corners = for x in (28mm, width - 28mm) { for y in (28mm, height - 28mm) { ((x, y),) } }
  for (x, y) in corners + ((width / 2, height / 2),) { at(x + right, y + down, target(given.scales)) }
  at(width / 2 - 55mm, 30mm, block(width: 110mm, headed(given)))
  place(center + bottom, dy: -26mm, ruler(given.ruler))
}

// The packing order may take several pages, so they are counted here.
#set page(background: [#metadata(1)<pages>])
#for given in data.pages {
  if given.type == "lone" {
    let (face, bleed) = (data.faces.at(given.face), given.bleed * 1mm)
    let (width, height) = millimetres(face.size)
    // A picture has whole pixels, so it may be a little larger than its page.
    let painted = at(-0.3mm, -0.3mm, drawn(face, bleed + 0.3mm))
    page(width: width + 2 * bleed, height: height + 2 * bleed, margin: 0mm, painted)
  } else {
    let (width, height) = millimetres(given.size)
    page(width: width, height: height, margin: if given.type == "packing" { 22mm } else { 0mm }, {
      if given.type == "packing" { packing(given) } else if given.type == "sheet" { sheet(given, width, height) } else {
        calibration(given, width, height)
      }
    })
  }
}
