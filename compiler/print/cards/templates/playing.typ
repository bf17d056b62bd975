// A playing card: an index in two corners, and between them its pips or its figure.
#import "parts.typ": *

// Where the pips of each count lie, across and down, from 0 to 1.
#let pips = {
  let pairs(..downs) = downs.pos().map(y => ((0, y), (1, y))).sum()
  let middle(..downs) = downs.pos().map(y => (0.5, y))
  (
    middle(0.5),
    middle(0, 1),
    middle(0, 0.5, 1),
    pairs(0, 1),
    pairs(0, 1) + middle(0.5),
    pairs(0, 0.5, 1),
    pairs(0, 0.5, 1) + middle(0.25),
    pairs(0, 0.5, 1) + middle(0.25, 0.75),
    pairs(0, 1 / 3, 2 / 3, 1) + middle(0.5),
    pairs(0, 1 / 3, 2 / 3, 1) + middle(1 / 6, 5 / 6),
  )
}

// A suit with no icon is its initial.
#let pip(suit, side) = if "icon" in suit.first() { sign(suit.first(), side) } else {
  box(width: side, height: side, align(center + horizon, titling(size: side, upper(suit.first().text.clusters().first()))))
}

#let playing-card(face, bleed) = context {
  let ((width, height), c) = (sides(face), colours(face))
  let (unit, edge, smallest) = (calc.min(width / 63.5, height / 88.9), 3.2mm, face.smallest * 1pt)
  let both-ways(body) = for angle in (0deg, 180deg) {
    place(rotate(angle, box(width: width, height: height, body)))
  }
  set text(fill: c.ink, number-type: "lining")
  wash(bled(face, bleed, 0mm, 0mm, width, height), c.paper)

  let column = 7.4 * unit
  let letters = face.index.map(run => run.text).join(default: "").clusters()
  let index = if letters.len() > 2 {
    stack(spacing: 1 * unit, ..letters.map(letter => titling(size: 4.4 * unit, weight: "bold", upper(letter))))
  } else { box(width: 2 * column, titling(size: 7.6 * unit, weight: "bold", tracking: -0.06em, runs(face.index))) }
  let corner = align(center, stack(spacing: 1.4 * unit, pad(bottom: 0.6 * unit, index), ..face.suits.map(suit => pip(suit, 5.4 * unit))))
  if measure(corner).height > height - 2 * edge { overflow(face, smallest) }
  both-ways(at(edge - column / 2, edge + 1.2 * unit, box(width: 2 * column, corner)))

  let (left, top) = (edge + column + 1 * unit, edge + 5.5 * unit)
  let (wide, high) = (width - 2 * left, height - 2 * top)
  let caption = shrunk(align(center, titling(smallcaps(runs(face.caption)))), wide - 2mm, 7 * unit, calc.max(smallest, unit / 1mm * 8.5pt), smallest, word: widest(face, "caption"))
  if not caption.fits { overflow(face, smallest) }
  if face.pips > 0 {
    let side = if face.pips == 1 { 28 * unit } else { 13 * unit }
    let (across, down) = (wide - side - 3 * unit, high - side - 3 * unit)
    for (x, y) in pips.at(face.pips - 1) {
      let drawn = rotate(if y > 0.5 { 180deg } else { 0deg }, pip(face.suits.first(), side))
      at((width - across - side) / 2 + x * across, (height - down - side) / 2 + y * down, drawn)
    }
    if face.caption != () { at(left + 1mm, height - edge - caption.height, caption.body) }
  } else {
    let strip = caption.height + 3 * unit
    let half = (high - strip) / 2
    at(left, top, rect(width: wide, height: high, fill: c.tint, radius: 1.5 * unit))
    both-ways({
      at(left, top, box(width: wide, height: half, if face.figure != none {
        for file in face.figure.layers { place(center + bottom, image(file, width: wide, height: half - 1 * unit, fit: "contain")) }
        placeholder(face.figure, wide)
      } else { align(center + horizon, titling(size: half * 0.7, weight: "bold", letters.at(0, default: ""))) }))
      if face.suits != () { at(left + 1.4 * unit, top + 1.4 * unit, pip(face.suits.first(), 8 * unit)) }
    })
    at(left, top + half, box(width: wide, height: strip, fill: c.paper, stroke: (y: 0.6pt + c.ink), place(center + horizon, caption.body)))
    at(left, top, rect(width: wide, height: high, stroke: 0.8pt + c.ink, radius: 1.5 * unit))
  }
}
