// Reference cards: a page for each face at its true size, or all the faces on sheets of paper.
#import "common.typ": *
#show: themed

#let (width, height) = data.page.map(side => side * 1mm)
#let smallest = data.smallest * 1pt
#set text(hyphenate: false)
#set par(leading: 0.48em, spacing: 0.6em)
#show heading: it => block(above: 0.9em, below: 0.45em, sticky: true, text(
  font: data.theme.heading,
  fill: accent,
  size: 1.08em / 1.2,
  it.body,
))

#let band(face) = text(font: data.theme.heading, weight: "semibold", fill: accent, smallcaps(runs(face.title)))
#let body(face) = {
  if face.icon != none {
    let side = calc.min(width * 0.5, height * 0.28)
    block(width: 100%, inset: (y: 0.8em), align(center, image(face.icon.icon, height: side, width: side, fit: "contain")))
  }
  show table: set text(size: 1.15em) if face.icon != none
  blocks(face.blocks, gap: 0.55em)
}

#if data.cards {
  let (edge, top, bottom) = (4.5mm, 14mm, 7mm)
  let room = (width: width - 2 * edge, height: height - top - bottom)
  for face in data.sections {
    set page(
      width: width,
      height: height,
      margin: (x: edge, top: top, bottom: bottom),
      fill: if paper != white { paper },
      background: context {
        let natural = measure(text(size: 14pt, band(face))).width
        let size = calc.max(smallest, 14pt * calc.min(1, room.width / natural * 0.98))
        place(std.top, block(
          width: 100%,
          height: top - 3mm,
          fill: tint,
          stroke: (bottom: 0.8pt + accent),
          inset: (x: edge, bottom: 2.6mm),
          align(std.bottom + center, text(size: size, band(face))),
        ))
        place(std.bottom + center, dy: -3.4mm, text(size: 6pt, fill: accent, smallcaps(runs(data.title))))
      },
    )
    // What does not fit at the smallest size runs on to another card, in a size that reads well.
    context {
      let tall(size) = measure(block(width: room.width, text(size: size, body(face)))).height
      let sizes = range(0, 19).map(step => smallest + step * 0.25pt).rev()
      let cards = calc.ceil(tall(smallest) / room.height)
      let fits(size) = tall(size) <= room.height * if cards <= 1 { 1 } else { cards * 0.93 }
      let size = sizes.find(fits)
      set text(size: if size == none { smallest } else { size })
      body(face)
    }
  }
} else {
  set page(width: width, height: height, margin: 13mm, columns: 2, fill: if paper != white { paper })
  set columns(gutter: 7mm)
  let all = for face in data.sections {
    block(width: 100%, fill: tint, inset: 0.5em, above: 1.2em, sticky: true, stroke: (bottom: 0.8pt + accent), text(size: 1.25em, {
      if face.icon != none [#icon(face.icon)~]
      band(face)
    }))
    blocks(face.blocks, gap: 0.5em)
  }
  place(top, scope: "parent", float: true, clearance: 5mm, text(font: data.theme.heading, size: 18pt, weight: "semibold", fill: accent, runs(data.title)))
  context {
    let tall(size) = measure(block(width: (width - 33mm) / 2, text(size: size, all))).height
    let sizes = range(0, 9).map(step => smallest + step * 0.5pt).rev()
    let fitting = sizes.filter(size => tall(size) <= (height - 40mm) * 1.88)
    set text(size: fitting.at(0, default: 9pt))
    all
  }
}
