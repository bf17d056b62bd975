// A tile: its art, which runs on into the bleed, and a small caption clear of the middles of its edges.
#import "parts.typ": *

#let tile(face, bleed) = context {
  let ((width, height), c) = (sides(face), colours(face))
  let side = calc.min(width, height)
  let drawn = side * face.reach
  wash(bled(face, bleed, 0mm, 0mm, width, height), c.paper)
  at((width - drawn) / 2, (height - drawn) / 2, box(width: drawn, height: drawn, place(image(face.art.layers.first(), width: drawn))))
  if face.caption == () { return }
  let (x, y, wide, high) = face.corner.map(share => side * share / 100)
  let smallest = face.smallest * 1pt
  let body = align(center, text(fill: c.ink, { set par(leading: 0.3em); runs(face.caption) }))
  let name = shrunk(body, wide - 1mm, high - 1.4mm, calc.max(smallest, side / 50mm * 7.5pt), smallest, word: widest(face, "caption"))
  let plaque = box(fill: c.paper.transparentize(15%), radius: 0.8mm, inset: (x: 0.5mm, y: 0.7mm), name.body)
  if name.fits { at((width - side) / 2 + x, (height - side) / 2 + y, plaque) } else { overflow(face, smallest) }
}
