// A back: a picture or a pattern, and the few words that tell the card from others.
#import "parts.typ": *
#import "looks.typ": night

#let lattice(width, height, c) = box(width: width, height: height, clip: true, {
  let step = 5mm
  let reach = calc.ceil((width + height) / 2 / step)
  let strokes = for n in range(-reach, reach + 1) {
    let x = width / 2 + n * step
    for lean in (-1, 1) {
      (curve.move((x - lean * height / 2, 0mm)), curve.line((x + lean * height / 2, height)))
    }
  }
  place(curve(stroke: 0.5pt + c.trim.transparentize(55%), ..strokes))
})

// What a back with no picture has in each look.
#let pattern(face, c, bleed) = {
  let (width, height) = sides(face)
  let area = bled(face, bleed, 0mm, 0mm, width, height)
  let border(by, ..paint) = at(by, by, rect(width: width - 2 * by, height: height - 2 * by, ..paint))
  let centred(body) = place(center + horizon, body)
  if face.look == "modern" {
    for ring in range(1, 8) {
      let side = calc.min(width, height) * (0.5 + 0.24 * ring)
      centred(box(width: side, height: side, radius: 50%, fill: white.transparentize(95.5%)))
    }
  } else if face.look == "poster" {
    wash(area, gradient.radial(c.band.lighten(10%), c.band.darken(50%), radius: 75%))
    centred(star(calc.max(width, height) * 2.4, 18, 0.06, fill: white.transparentize(90%)))
    border(safe, radius: 2.2mm, stroke: 0.6pt + c.trim)
  } else {
    if face.look == "framed" {
      wash(area, night(c))
      border(safe, radius: 2mm, fill: gradient.radial(c.band.lighten(12%), c.band.darken(30%), radius: 70%))
      centred(ellipse(width: width - 2 * safe - 5mm, height: height - 2 * safe - 5mm, stroke: 0.8pt + c.trim))
    } else if c.band != c.paper { at(safe + 1mm, safe + 1mm, lattice(width - 2 * safe - 2mm, height - 2 * safe - 2mm, c)) }
    border(safe, radius: 2mm, stroke: 1.2pt + c.trim)
    border(safe + 1mm, radius: 1.2mm, stroke: 0.4pt + c.trim)
  }
}

#let back(face, bleed) = context {
  let ((width, height), c) = (sides(face), colours(face))
  let (whole, smallest) = (bled(face, bleed, 0mm, 0mm, width, height), face.smallest * 1pt)
  let unit = calc.min(width, height) / 63.5
  let bold = (font: if face.font == "" { heading-font } else { face.font }, weight: "bold")
  let titling = text.with(font: bold.font)
  if face.look == "modern" { c.trim = c.paper }
  let plaque(body, wide, largest, word, fill: c.paper) = {
    let fitted = shrunk(directed(face, align(center, { set par(leading: 0.4em); body })), wide - 4mm, largest * 3, calc.max(largest, smallest), smallest, word: word)
    let drawn = box(fill: fill, stroke: 0.8pt + c.trim, radius: 1.2mm, inset: (x: 2mm, y: 2.4mm), fitted.body)
    drawn + if not fitted.fits { overflow(face, smallest) }
  }
  set text(fill: c.ink)
  wash(whole, c.band)
  if face.picture != none { pictured(face, face.picture, whole, bleed) } else { pattern(face, c, bleed) }

  let edge = if face.picture == none { safe + 3mm } else { safe }
  let wide = width - 2 * edge
  let head = {
    let side = if face.badge == () { 0mm } else { 11 * unit }
    let name = if face.heading != () {
      shrunk(titling(weight: "bold", fill: c.on_band, smallcaps(runs(face.heading))), wide - side - 6mm, calc.max(side - 3mm, 7mm), calc.max(smallest, unit / 1mm * 9pt), smallest, word: widest(face, "heading", ..bold))
    }
    if name != none {
      if not name.fits { overflow(face, smallest) }
      place(horizon + left, dx: side / 2, box(width: wide - side / 2, fill: c.band.transparentize(8%), stroke: 0.6pt + c.trim, radius: 1.2mm, inset: (left: side / 2 + 2mm, y: 1.8mm), { set par(leading: 0.4em); name.body }))
    }
    if face.badge != () { badge(face.badge, side, c) } else { v(9mm) }
  }
  if face.badge == () and face.heading == () {
    let name = titling(fill: c.on_band, smallcaps(runs(face.footer)))
    let has-room = height > 60mm and measure(text(size: smallest, name)).width < (wide - 4mm) * 1.5
    head = if face.footer != () and has-room {
      plaque(name, wide, unit / 1mm * 8.5pt, widest(face, "footer", ..bold), fill: c.band)
    }
  }
  let foot = block(width: wide, align(center, {
    if face.marks != () { block(below: 1.6mm, text(size: calc.max(smallest, unit / 1mm * 8pt), chips(face.marks, c))) }
    if face.title != () {
      let name = titling(weight: "semibold", fill: c.strong, runs(face.title))
      block(above: 0mm, plaque(name, wide, unit / 1mm * if face.heading == () { 13pt } else { 10pt }, widest(face, "title", ..bold)))
    }
  }))
  let high = measure(foot).height
  let word = (widest(face, "marks", ..bold) + 2.5) * calc.max(smallest, unit / 1mm * 8pt)
  let above = tall(wide, head)
  let free = height - 2 * edge - above - high
  if free < 0mm or (face.marks != () and word > wide) { overflow(face, smallest) }
  let side = calc.min(width * 0.5, height * 0.36, free * 0.7)
  if face.picture == none and side > 5mm {
    // In the very middle if there is room, so that all the backs of a pack look alike.
    let lift = calc.max(0mm, high + edge + side * 0.71 - height / 2)
    if face.look in ("classic", "framed") { place(center + horizon, dy: -lift, star(side * 1.42, 16, 0.8, fill: c.band, stroke: 0.7pt + c.trim)) }
    place(center + horizon, dy: -lift, medallion(face.emblem, side, c))
  }
  at(edge, edge, block(width: wide, head))
  at(edge, height - edge - high, foot)
}
