// A piece of a map: the part of the picture that falls to it, and the names of the places there.
#import "parts.typ": *

#let place-name(face, given) = context {
  let (c, smallest) = (colours(given), face.smallest * 1pt)
  let side = if given.badge == () { 0mm } else { 5.4mm }
  let words = {
    set par(leading: 0.3em)
    titling(weight: "bold", fill: c.strong, runs(given.title))
    for each in given.signs [ #icon(each)]
  }
  let wide = calc.min(32mm - side - 4mm, measure(text(size: 9pt, words)).width + 0.2mm)
  let name = shrunk(align(center, words), wide, 9.6mm, calc.max(9pt, smallest), smallest)
  if not name.fits { overflow(face, smallest) }
  let plaque = box(fill: c.paper, stroke: 0.9pt + c.strong, radius: 1.4mm, inset: (x: 1.4mm, y: 1.2mm), grid(
    columns: 2,
    column-gutter: if side > 0mm { 1.2mm } else { 0mm },
    align: horizon,
    if side > 0mm { badge(given.badge, side, c) },
    name.body,
  ))
  let (width, height) = measure(plaque)
  at(given.middle.at(0) * 1mm - width / 2, given.middle.at(1) * 1mm - height / 2, plaque)
}

#let tag(words, c) = box(width: 5.2mm, height: 3.6mm, radius: 0.8mm, fill: c.band, align(center + horizon, text(
  size: 7pt,
  weight: "bold",
  fill: c.on_band,
  number-type: "lining",
  words,
)))

// Letters run along the top and numbers down the side, so that a patch can say where it goes.
#let squares(columns, rows, width, height, c) = {
  let stroke = 0.3pt + c.band.transparentize(60%)
  for n in range(1, columns) { place(line(start: (width * n / columns, 0mm), angle: 90deg, length: height, stroke: stroke)) }
  for n in range(1, rows) { place(line(start: (0mm, height * n / rows), length: width, stroke: stroke)) }
  for n in range(columns) { at(width * (n + 0.5) / columns - 2.6mm, 3mm, tag(numbering("A", n + 1), c)) }
  // The middle row's number would lie on the cut between two cards.
  for n in range(rows) { at(3mm, height * (n + 0.3) / rows - 1.8mm, tag(str(n + 1), c)) }
}

#let map-piece(face, bleed) = {
  let ((width, height), c) = (sides(face), colours(face))
  let (wide, high) = face.extent.map(side => side * 1mm)
  let (x, y) = face.corner.map(side => side * 1mm)
  wash(bled(face, bleed, 0mm, 0mm, width, height), c.band)
  at(-x, -y, box(width: wide, height: high, {
    for layer in face.picture.layers { place(image(layer, width: wide, height: high, fit: "stretch")) }
    if face.squares != () { placeholder(face.picture, wide / 4) }
    if face.squares != () { squares(..face.squares, wide, high, c) }
    for given in face.labels { place-name(face, given) }
  }))
  if face.square != "" { at(width / 2 - 2.6mm, height - 6.6mm, tag(face.square, c)) }
}
