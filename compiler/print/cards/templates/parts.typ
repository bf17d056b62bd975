// What the faces share: fitting text, and the small pieces that they are made of.
#import "common.typ": data, icon, runs

// Nothing that must be read lies nearer to the cut than this.
#let safe = 4mm
// A context that named `data` itself would hash the whole deck once for each card.
#let heading-font = data.theme.heading

#let is-turned(face) = face.at("turned", default: false)
// As the face is laid out, which for one that is turned is across the cut.
#let sides(face) = (if is-turned(face) { face.size.rev() } else { face.size }).map(side => side * 1mm)
#let colours(face) = face.palette.pairs().map(((name, value)) => (name, rgb(value))).to-dict()
#let titling(..settings, body) = text(font: heading-font, ..settings, body)
#let at(x, y, body) = place(top + left, dx: x, dy: y, body)
#let overflow(face, size) = place([#metadata((face: face.id, size: size / 1pt))<overflow>])
#let tall(width, body) = measure(block(width: width, body)).height

// Sizes of type from the largest down, in steps of half a point, to the smallest itself.
#let ladder(largest, smallest) = {
  let steps = calc.max(0, calc.ceil((largest - smallest) / 0.5pt))
  range(steps).map(step => largest - step * 0.5pt) + (smallest,)
}

#let ems(words, ..settings) = measure(text(size: 10pt, ..settings, words)).width / 10pt

// The widest word of these parts, in ems. Typst would let it stick out without a word.
#let widest(face, ..parts) = {
  let words = parts.pos().map(part => face.long.at(part)).filter(words => words != "")
  if words == () { 0 } else { ems(words.join("\n"), ..parts.named()) }
}

// `body` in the largest size at which it fits a box, with that size's height and whether one did.
#let shrunk(body, width, height, largest, smallest, word: 0) = {
  let fits(size) = word * size <= width and tall(width, text(size: size, body)) <= height
  let size = ladder(largest, smallest).find(fits)
  let sized = text(size: if size == none { smallest } else { size }, body)
  (body: block(width: width, sized), height: tall(width, sized), fits: size != none)
}

#let sign(run, side) = box(image(run.icon, width: side, height: side, fit: "contain", alt: run.text))

// A box on the card. Each side of it that lies on the cut runs on into the bleed.
#let bled(face, bleed, x, y, width, height) = {
  let (right, bottom) = sides(face)
  let over(distance) = if distance < 0.01mm { bleed } else { 0mm }
  let (left, top) = (over(x), over(y))
  (
    x: x - left,
    y: y - top,
    width: width + left + over(right - x - width),
    height: height + top + over(bottom - y - height),
  )
}
#let wash(area, fill) = at(area.x, area.y, rect(width: area.width, height: area.height, fill: fill))

// A picture that covers a box, with its focus as near to the middle as its edges allow.
#let covering(file, width, height, focus) = {
  let natural = measure(image(file))
  let times = calc.max(width / natural.width, height / natural.height)
  let (wide, high) = (natural.width * times, natural.height * times)
  let shift(room, side, share) = calc.max(room - side, calc.min(0mm, room / 2 - side * share / 100))
  let drawn = box(width: wide, height: high, image(file, width: wide, height: high, fit: "stretch"))
  at(shift(width, wide, focus.at(0)), shift(height, high, focus.at(1)), drawn)
}

// The label on art that is not drawn yet.
#let placeholder(picture, width) = if picture.missing != () {
  place(center + horizon, box(width: width * 0.7, fill: white, stroke: (paint: luma(90), thickness: 0.6pt, dash: "dashed"), inset: 1.5mm, {
    text(font: "DejaVu Sans Mono", size: 6.5pt, fill: luma(60), runs(picture.missing))
  }))
}

// A slice of a panorama is as tall as its card, and a box that is less tall shows its middle.
#let pictured(face, picture, area, bleed) = {
  let (width, height) = sides(face)
  let whole = if picture.count == 1 { area } else {
    let top = calc.min(area.y, area.y + (area.height - height) * 0.44 - bleed)
    (x: -picture.slice * width - bleed, y: top, width: picture.count * width + 2 * bleed, height: height + 2 * bleed)
  }
  let layers = for file in picture.layers { covering(file, whole.width, whole.height, picture.focus) }
  at(area.x, area.y, box(width: area.width, height: area.height, clip: true, {
    at(whole.x - area.x, whole.y - area.y, box(width: whole.width, height: whole.height, layers))
    placeholder(picture, area.width)
  }))
}

#let disc(side, fill, stroke, body) = box(
  width: side,
  height: side,
  radius: 50%,
  fill: fill,
  stroke: stroke,
  place(center + horizon, body),
)

#let badge(letters, side, c) = context {
  let body(size) = titling(size: size, weight: "bold", fill: c.strong, number-type: "lining", runs(letters))
  let natural = measure(body(side * 0.68)).width
  disc(side, c.paper, 0.9pt + c.trim, box(width: side * 2, align(center, body(side * 0.68 * calc.min(1, side * 0.74 / natural)))))
}

#let star(side, points, inner, ..paint) = box(width: side, height: side, place(polygon(
  ..paint,
  ..range(points * 2).map(step => {
    let (angle, reach) = (step * 180deg / points, side / 2 * if calc.even(step) { 1 } else { inner })
    (side / 2 + reach * calc.sin(angle), side / 2 - reach * calc.cos(angle))
  }),
)))

// An icon on a disc, or a rosette where there is none.
#let medallion(emblem, side, c) = disc(side, c.paper, 1.2pt + c.trim, {
  if emblem != none { sign(emblem, side * 0.66) } else {
    box(width: side * 0.8, height: side * 0.8, {
      place(rotate(22.5deg, star(side * 0.8, 8, 0.5, fill: c.trim.transparentize(35%))))
      place(star(side * 0.8, 8, 0.38, fill: c.strong))
      place(center + horizon, circle(radius: side * 0.06, fill: c.paper))
    })
  }
})

#let chip(mark, c) = box(fill: c.paper, stroke: 0.5pt + c.strong, radius: 0.75em, inset: (x: 0.55em, y: 0.42em), {
  if mark.icon != none [#icon(mark.icon, size: 1.15em)~]
  text(fill: c.strong, weight: "semibold", runs(mark.label))
})
#let chips(marks, c) = par(leading: 0.3em, marks.map(mark => chip(mark, c)).join(h(0.3em, weak: true) + sym.zws))

#let is-placed(face, name) = name in face.layout.places and name in face.layout.order
#let directed(face, body) = text(dir: if face.rtl { rtl } else { ltr }, body)

#let millimetres(numbers) = numbers.map(number => number * 1mm)
#let hairline = 0.3pt + black
#let ruler(given) = {
  box(width: given.length * 1mm, height: 1.4mm, stroke: (x: hairline, bottom: hairline))
  [ #given.label]
}
