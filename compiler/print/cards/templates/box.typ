// The rest of the box: boards across pages, then tracks, mats, keys for dice and counters.
#import "common.typ": data, themed
#import "parts.typ": *
#import "token.typ": figure, shaped, strip
#show: themed
#set text(hyphenate: false, size: 9pt, dir: ltr, number-type: "lining")
#set par(leading: 0.35em, spacing: 0.45em)

#let edge = rgb("#5b4b33")
#let small-print(body) = text(size: 6pt, fill: luma(70), body)

// `body` in the middle of a box. It is scaled down if it must be, so that nothing is ever cut off.
#let squeezed(width, height, body) = context {
  let body = align(center, body)
  let tries = (1, 1.15, 1.3, 1.5, 1.8, 2.2, 3, 5)
  let words = measure({ show " ": linebreak(); body }).width
  let times = tries.find(n => words <= width * n and tall(width * n, body) <= height * n)
  if times == none { times = calc.max(5, words / width, tall(width * 5, body) / height) }
  box(width: width, height: height, place(center + horizon, scale(100% / times, reflow: true, block(width: width * times, body))))
}

#let cell(given, clear: false) = {
  let (width, height) = millimetres(given.size)
  let fill = rgb(given.colour)
  let ink = if luma(fill).components().first() < 45% { white } else { rgb("#2b2118") }
  let (wide, high) = if given.shape == "square" { (width - 3mm, height - 7mm) } else { (width * 0.76, height * 0.62) }
  box(width: width, height: height, {
    shaped(given.shape, width, height, fill: fill.transparentize(if clear { 65% } else { 0% }), stroke: 1pt + edge)
    set text(fill: ink, size: calc.max(7pt, calc.min(13pt, width / 4.6mm * 1pt)))
    let said = {
      if given.icon != none { block(below: 0.4em, sign(given.icon, calc.min(wide, high) * if given.lines == () { 0.8 } else { 0.58 })) }
      for line in given.lines { par(runs(line)) }
    }
    if said != none { place(center + horizon, squeezed(wide, high, said)) }
    let lift = if given.shape == "square" { 1.2mm } else { height * 0.11 }
    place(center + bottom, dy: -lift, text(size: 7pt, fill: ink.transparentize(35%), given.name))
  })
}

#let link-of(given, reach) = {
  let (start, end) = (millimetres(given.start), millimetres(given.end))
  let angle = calc.atan2((end.at(0) - start.at(0)) / 1mm, (end.at(1) - start.at(1)) / 1mm)
  for stroke in (2.4mm + rgb("#f1e7cf"), 1.2mm + edge) { at(0mm, 0mm, line(start: start, end: end, stroke: stroke)) }
  let back(by, turn) = (end.at(0) - reach * calc.cos(angle) - by * calc.cos(angle + turn), end.at(1) - reach * calc.sin(angle) - by * calc.sin(angle + turn))
  if given.arrow { at(0mm, 0mm, polygon(fill: edge, back(0mm, 0deg), back(6mm, 28deg), back(6mm, -28deg))) }
}

#let board(given) = {
  let (width, height) = millimetres(given.size)
  let area = (x: 0mm, y: 0mm, width: width, height: height)
  box(width: width, height: height, {
    if given.picture != none { pictured(given, given.picture, area, 0mm) } else { wash(area, rgb(data.theme.tint)) }
    for each in given.links { link-of(each, given.cells.first().size.first() * 0.5mm) }
    for each in given.cells {
      let (wide, high) = millimetres(each.size)
      at(each.x * 1mm - wide / 2, each.y * 1mm - high / 2, cell(each, clear: given.picture != none and given.links == ()))
    }
    at(0mm, 0mm, rect(width: width, height: height, stroke: 1.5pt + rgb(data.theme.accent)))
  })
}

// A page shows its part of the board, and goes on under the strips where the next pages are glued.
#let board-page(given, drawn, sheet) = {
  let ((width, height), (x, y), (wide, high)) = (sheet.paper, sheet.corner, sheet.size).map(millimetres)
  let (right-strip, low-strip) = sheet.glue.map(words => if words == "" { 0mm } else { given.overlap * 1mm })
  let (x0, y0) = ((width - wide - right-strip) / 2, (height - high - low-strip) / 2)
  let veil(words, length) = box(width: length, height: given.overlap * 1mm - 2mm, fill: white.transparentize(15%), align(center + horizon, text(size: 8pt, words)))
  page(width: width, height: height, margin: 0mm, {
    at(x0, y0, box(width: wide + right-strip, height: high + low-strip, clip: true, at(-x, -y, drawn)))
    if right-strip > 0mm { at(x0 + wide + 2mm, y0, rotate(90deg, reflow: true, veil(sheet.glue.at(0), high))) }
    if low-strip > 0mm { at(x0, y0 + high + 2mm, veil(sheet.glue.at(1), wide + right-strip)) }
    // Marks in the margin: solid where this page is cut, and dotted where the next one's edge comes.
    let dotted = (thickness: 0.5pt, dash: "dotted")
    for (across, stroke, wanted) in ((x0, hairline, x > 0mm), (x0 + wide, dotted, right-strip > 0mm)) {
      if wanted { for down in (y0 - 4mm, y0 + high + low-strip + 0.5mm) { at(across, down, line(length: 3.5mm, angle: 90deg, stroke: stroke)) } }
    }
    for (down, stroke, wanted) in ((y0, hairline, y > 0mm), (y0 + high, dotted, low-strip > 0mm)) {
      if wanted { for across in (x0 - 4mm, x0 + wide + right-strip + 0.5mm) { at(across, down, line(length: 3.5mm, stroke: stroke)) } }
    }
    let noted(down, body) = at(0mm, down, box(width: width, align(center, small-print(body))))
    noted(calc.max(4mm, y0 - 7mm), sheet.note)
    noted(calc.min(height - 6mm, y0 + high + low-strip + 5mm), [#given.note #h(3mm) #ruler(given.ruler)])
  })
}

#let space = 12mm
#let track(given, c, width) = block(breakable: false, above: 3mm, below: 0mm, {
  block(below: 1.4mm, text(size: 10pt, weight: "semibold", fill: c.strong, runs(given.label)))
  let is-named = given.spaces.any(said => said.len() != 1 or said.first().text.len() > 5)
  let wide = if is-named { 2.5 * space } else { space }
  let most = calc.max(1, int(width / wide))
  // A long track wraps at a round number.
  let across = if given.spaces.len() <= most { given.spaces.len() } else if most > 5 { most - calc.rem(most, 5) } else { most }
  let one((number, said)) = {
    let start = given.starts.find(start => start.first() == number)
    let (is-start, is-round) = (start != none, not is-named and said.first().text.ends-with(regex("[05]")))
    let fill = if is-start and c.band != c.paper { c.band } else if is-round or is-start { c.tint } else { c.paper }
    box(width: wide, height: space, fill: fill, stroke: (if is-start { 1.4pt } else { 0.5pt }) + c.strong, inset: 1mm, {
      let words = text(size: 12pt, weight: if is-start or is-round { "bold" } else { "regular" }, fill: if fill == c.band { c.on_band } else { c.ink }, runs(said))
      if is-start and start.last() != "" {
        place(center + bottom, dy: 0.4mm, squeezed(wide - 1.5mm, 2.4mm, text(size: 6pt, fill: c.on_band, start.last())))
      }
      if is-named { squeezed(wide - 2mm, space - 2mm, words) } else { align(center + horizon, words) }
    })
  }
  grid(columns: across, ..given.spaces.enumerate().map(one))
})

#let framed(title, c, width, body, breakable: false) = block(breakable: breakable, width: width, above: 4mm, below: 4mm, radius: 2mm, clip: true, stroke: 0.8pt + c.strong, fill: c.paper, {
  block(width: 100%, fill: c.band, inset: (x: 4mm, y: 2.6mm), below: 0mm, sticky: true, titling(size: 13pt, weight: "bold", fill: c.on_band, title))
  block(width: 100%, inset: (x: 4mm, top: 3mm, bottom: 4mm), above: 0mm, body)
})

#let panel(given, width, height) = context {
  let c = colours(given)
  let place-for(each) = {
    let (wide, high) = millimetres(each.size).map(side => calc.min(side + 2mm, width - 10mm))
    box(width: wide, height: high, radius: 2mm, inset: 2mm, stroke: (paint: c.strong, thickness: 0.7pt, dash: "dashed"), {
      squeezed(wide - 4mm, high - 4mm, text(size: 11pt, fill: c.strong, runs(each.label)))
    })
  }
  let body = {
    for each in given.tracks { track(each, c, width - 8mm) }
    if given.spaces != () { block(above: 4mm, par(leading: 3mm, given.spaces.map(place-for).join(h(3mm, weak: true) + sym.zws))) }
  }
  framed(runs(given.title), c, width, body, breakable: tall(width - 8mm, body) > height - 18mm)
}

#let die-key(given, c, width) = framed(runs(given.title), c, width, {
  block(below: 2.5mm, text(size: 10pt, given.about))
  let face((numbers, said)) = box(fill: c.tint, stroke: 0.5pt + c.strong, radius: 1.2mm, inset: (x: 2.4mm, y: 2.8mm), {
    text(size: 12pt)[#text(weight: "bold", fill: c.strong, numbers)#h(1.4mm)→#h(1.4mm)#runs(said)]
  })
  par(leading: 2mm, given.faces.map(face).join(h(2mm, weak: true) + sym.zws))
})

#let counter(given) = {
  let (side, c) = (given.side * 1mm, colours(given))
  let room = side * if given.shape == "round" { 0.72 } else { 0.84 }
  let art = if given.icon != none {
    let large = side * if given.label == () { 0.74 } else { 0.48 }
    disc(large, c.paper, none, sign(given.icon, large * 0.76))
  }
  let worth = if given.value != "" { box(height: side * 0.48, align(horizon, titling(size: side * 0.45, weight: "bold", given.value))) }
  box(width: side + 1mm, height: side + 1mm, inset: 0.5mm, {
    shaped(given.shape, side, side, fill: c.band, stroke: 0.4pt + c.strong)
    set text(fill: c.on_band, size: if side > 20mm { 8pt } else { 6.5pt })
    set par(leading: 0.2em, spacing: 0.25em)
    place(center + horizon, if given.label == () {
      if art == none { circle(radius: side * 0.2, stroke: 1pt + c.on_band) } else { art }
    } else {
      squeezed(room, room * 1.08, {
        if art != none or worth != none { par(art + worth) }
        par(text(weight: "semibold", runs(given.label)))
        if given.figures != () { par(strip(c, ..given.figures.map(figure))) }
      })
    })
  })
}

#let panels(given) = {
  let ((width, height), c) = (millimetres(given.size), colours(given))
  let footer = align(center, small-print[#given.note #h(3mm) #ruler(given.ruler)])
  page(width: width, height: height, margin: (x: 10mm, top: 10mm, bottom: 13mm), footer: footer, footer-descent: 3mm, {
    for each in given.panels { panel(each, width - 20mm, height - 23mm) }
    for each in given.dice { die-key(each, c, width - 20mm) }
    for (name, draw) in (("counters", counter), ("tiles", cell)) {
      if given.at(name) == () { continue }
      block(sticky: true, above: 6mm, below: 2mm, titling(size: 11pt, weight: "semibold", fill: c.strong, given.headings.at(name)))
      let pieces = given.at(name).map(((each, count)) => (draw(each),) * count).flatten()
      par(leading: if name == "tiles" { 2mm } else { 0mm }, pieces.join(if name == "tiles" { h(2mm, weak: true) } + sym.zws))
    }
  })
}

#for given in data.pages {
  if given.type == "panels" { panels(given) } else {
    let drawn = context board(given.board)
    for sheet in given.sheets { board-page(given, drawn, sheet) }
  }
}
