// A token: its icon or picture, its title and its figures, inside its shape.
#import "parts.typ": *

// A shape that fills a box, grown by so much on every side.
#let shaped(shape, width, height, by: 0mm, ..paint) = at(-by, -by, box(width: width + 2 * by, height: height + 2 * by, {
  let (wide, high) = (width + 2 * by, height + 2 * by)
  if shape == "round" { ellipse(width: wide, height: high, ..paint) } else if shape == "hexagon" {
    let reach = calc.min(width / calc.sqrt(3), height / 2) + by / calc.cos(30deg)
    let corners = range(6).map(n => (wide / 2 + reach * calc.sin(n * 60deg), high / 2 - reach * calc.cos(n * 60deg)))
    at(0mm, 0mm, polygon(..paint, ..corners))
  } else { rect(width: wide, height: high, radius: if shape == "rounded" { calc.min(width, height) / 9 + by } else { 0mm }, ..paint) }
}))

// The box inside a shape that text may fill.
#let room-in(shape, width, height) = if shape == "round" { (width * 0.72, height * 0.76) } else if shape == "hexagon" {
  let side = calc.min(width / 0.866, height)
  (side * 0.68, side * 0.7)
} else { (width - 6.4mm, height - 6.4mm) }

#let strip(c, ..said) = box(fill: c.paper, radius: 0.6em, inset: (x: 0.35em, y: 0.33em), {
  set par(leading: 0.5em)
  text(fill: c.ink, number-type: "lining", said.pos().join(" "))
})
#let figure(given) = box(if given.icon == none [#runs(given.label)~#strong(given.value)] else [#icon(given.icon)#strong(given.value)])

// On a sheet the colour ends just past the cut. A picture of the token is filled to its corners.
#let token(face, bleed) = context {
  let ((width, height), c, smallest) = (sides(face), colours(face), face.smallest * 1pt)
  let (wide, high) = room-in(face.shape, width, height)
  let has-art = face.emblem != none or face.picture != none
  let body(whole) = directed(face, align(center, text(fill: c.on_band, {
    set par(leading: 0.3em, spacing: 0.35em)
    if face.title != () { par(titling(weight: "semibold", runs(face.title))) }
    if whole and face.note != () { par(emph(runs(face.note))) }
    let figures = face.figures + if whole { face.further } else { () }
    let length = figures.map(each => 1 + each.value.len()).sum(default: 0)
    let rows = if figures != () { figures.chunks(if length > 9 { calc.ceil(figures.len() / 2) } else { figures.len() }) }
    if figures != () { par(strip(c, rows.map(row => row.map(figure).join(" ")).join(linebreak()))) }
    for group in if whole { face.groups } else { () } { par(strip(c, runs(group.label), ..group.figures.map(figure))) }
  })))
  let word = widest(face, "title", font: heading-font, weight: "bold")
  let largest = calc.max(smallest, calc.min(width, height) / 30mm * if has-art { 8pt } else { 10pt })
  let fitted(whole, share) = shrunk(body(whole), wide, if has-art { high * share } else { high }, largest, smallest, word: word)
  let name = fitted(true, 0.55)
  if not name.fits { name = fitted(true, 0.74) }
  if not name.fits {
    name = fitted(false, 0.74)
    if name.fits { place([#metadata((face: face.id, size: none))<overflow>]) } else { overflow(face, smallest) }
  }

  if "outline" in face { shaped(face.shape, width, height, by: bleed, fill: c.band) } else { wash(bled(face, bleed, 0mm, 0mm, width, height), c.band) }
  if face.shape != "square" and "outline" not in face { shaped(face.shape, width, height, by: -1.2mm, stroke: 0.5pt + c.on_band.transparentize(45%)) }
  let side = if has-art { calc.min(calc.max(wide, high) * 0.72, wide, high - name.height - 1.4mm) } else { 0mm }
  let top = (height - name.height - if side > 0mm and name.height > 0mm { side + 1.4mm } else { side }) / 2
  if face.picture != none {
    let art = pictured(face, face.picture, (x: 0mm, y: 0mm, width: side, height: side), 0mm)
    at((width - side) / 2, top, box(width: side, height: side, radius: 50%, clip: true, fill: c.paper, stroke: 1.2pt + c.trim, art))
  } else if side > 0mm { at((width - side) / 2, top, medallion(face.emblem, side, c)) }
  at((width - wide) / 2, height - top - name.height, name.body)
  if face.at("outline", default: false) { shaped(face.shape, width, height, by: 0.1mm, stroke: 0.4pt + c.on_band) }
}
