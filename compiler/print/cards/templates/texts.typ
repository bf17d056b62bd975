// The texts of a front, each as content whose size follows the type's.
#import "parts.typ": *

#let is-table(item) = type(item) == dictionary and "cells" in item
#let font-of(face, name, usual: auto) = {
  let own = face.layout.fonts.at(name, default: usual)
  if own == auto { (:) } else { (font: own) }
}
#let ink-of(face, name, usual) = if name in face.layout.inks { rgb(face.layout.inks.at(name)) } else { usual }
#let side-of(face, name, usual) = (left: left, centre: center, right: right, start: start).at(face.layout.aligned.at(name, default: usual))

#let grid-of(given, c) = block(spacing: 0.6em, width: 100%, {
  let count = given.words.len()
  let letters(x) = given.cells.map(row => row.at(x).map(run => run.text).sum(default: ""))
  let is-figures(x) = letters(x).slice(int(given.headed)).all(said => said.len() <= 6)
  let widest = range(count).sorted(key: x => calc.max(..letters(x).map(said => said.len()))).last()
  set text(size: 0.95em, style: "normal", number-type: "lining")
  set par(leading: 0.35em)
  table(
    columns: range(count).map(x => if x == widest { 1fr } else { auto }),
    align: (x, _) => horizon + if x != widest and is-figures(x) { center } else { start },
    inset: (x: 0.4em, y: 0.36em),
    fill: (_, y) => if calc.odd(y) { c.strong.transparentize(91%) },
    stroke: (_, y) => (
      top: if y <= int(given.headed) { 0.5pt + c.strong },
      bottom: if y == given.cells.len() - 1 { 0.5pt + c.strong },
    ),
    ..given.cells.enumerate().map(((y, row)) => row.map(cell => {
      if y == 0 and given.headed { text(fill: c.strong, weight: "bold", runs(cell)) } else { runs(cell) }
    })).flatten(),
  )
})

#let steps(lines, c, depth: 0) = for line in lines {
  if is-table(line) {
    grid-of(line, c)
    continue
  }
  let body = {
    par(runs(line.runs))
    if line.lines != () { steps(line.lines, c, depth: depth + 1) }
  }
  if depth == 0 { block(spacing: 0.75em, body) } else {
    let marker = if line.continues { none } else if line.number == none [•] else {
      numbering(if depth == 1 { "1." } else { "a." }, line.number)
    }
    block(spacing: 0.5em, grid(columns: (1.15em, 1fr), text(fill: c.strong, marker), body))
  }
}

#let row(row, c) = block(spacing: 0.75em, if row.icons == () { runs(row.label) } else {
  block(below: 0.4em, text(weight: "bold", runs(row.label)))
  par(leading: 0.15em, spacing: 0.4em, row.icons.map(each => sign(each, 2em)).join(sym.zws))
  if row.key != () { text(size: 0.85em, row.key.map(mark => [#icon(mark.icon)~#runs(mark.label)]).join(h(0.8em))) }
})

#let figures(group, c, large, font) = block(spacing: 0.8em, width: 100%, {
  if group.label != () { block(below: 0.45em, text(fill: c.strong, weight: "semibold", smallcaps(runs(group.label)))) }
  let cell(figure) = {
    block(below: 0.4em, height: large, align(horizon, box(stack(
      dir: ltr,
      spacing: 0.25em,
      ..if figure.icon != none { (sign(figure.icon, large),) },
      text(font: font, size: large, weight: "bold", number-type: "lining", figure.value),
    ))))
    text(size: 0.85em, runs(figure.label))
  }
  let count = group.figures.len()
  grid(columns: (1fr,) * if count == 4 { 2 } else { calc.min(3, count) }, gutter: 0.6em, ..group.figures.map(cell))
})

#let pills(group, c) = block(spacing: 0.6em, par(leading: 0.3em, {
  if group.label != () { text(fill: c.strong, weight: "semibold", smallcaps(runs(group.label))) + [ ] }
  let pill(figure) = box(fill: c.tint, stroke: 0.4pt + c.strong, radius: 0.9em, inset: (x: 0.55em, y: 0.45em), {
    if figure.icon != none [#icon(figure.icon, size: 1.25em)~]
    text(size: 1.25em, weight: "bold", number-type: "lining", top-edge: 0.55em, fill: c.strong, figure.value)
    text(size: 0.85em)[ #runs(figure.label)]
  })
  group.figures.map(pill).join(h(0.3em, weak: true) + sym.zws)
}))

// Each part that has anything to say.
#let written(face, c, look) = {
  let terse = face.story == () and face.rules == () and face.rows == ()
  let is-long(fact) = is-table(fact) or fact.any(run => "style" in run) or fact.map(run => run.text.len()).sum(default: 0) > 40
  let row-side = if look.title-side == none { "centre" } else { look.title-side }
  let own(name) = if name in face.layout.inks { c + (strong: ink-of(face, name, none)) } else { c }
  let parts = (
    marks: if face.marks != () { text(size: 0.85em, chips(face.marks, own("marks"))) },
    stats: {
      let c = own("stats")
      let large = if terse and face.stats.len() == 1 { 2.6em } else { 1.8em }
      for group in face.stats { if look.pills { pills(group, c) } else { figures(group, c, large, face.layout.fonts.at("stats", default: heading-font)) } }
      if face.facts != () {
        show strong: set text(fill: c.strong)
        align(side-of(face, "stats", if face.facts.any(is-long) { "start" } else { row-side }), {
          for fact in face.facts { if is-table(fact) { grid-of(fact, c) } else { par(runs(fact)) } }
        })
      }
    },
    story: for paragraph in face.story { if is-table(paragraph) { grid-of(paragraph, own("story")) } else { par(emph(runs(paragraph))) } },
    rules: if face.rows != () or face.rules != () {
      let c = own("rules")
      show strong: set text(fill: c.strong)
      let ground = if look.boxed { (fill: c.tint, stroke: (top: 0.6pt + c.strong), inset: (x: 0.6em, y: 0.65em)) } else { (:) }
      block(width: 100%, ..ground, {
        for each in face.rows { row(each, c) }
        steps(face.rules, c)
      })
    },
  )
  let usual = (marks: row-side, stats: row-side, story: "start", rules: "start")
  for (name, body) in parts {
    if body != none and name in face.layout.order {
      let lettered = text(fill: ink-of(face, name, c.ink), ..font-of(face, name), body)
      ((name): directed(face, align(side-of(face, name, usual.at(name)), lettered)))
    }
  }
  (:)
}

// How wide a part must be for its widest word and its widest table, in ems.
#let least-width(face, name) = {
  let font = font-of(face, name)
  let items = (story: face.story, rules: face.rules, stats: face.facts).at(name, default: ())
  let tables = items.filter(is-table).map(each => each.words.map(words => ems(words, weight: "bold", ..font) * 0.95 + 0.8).sum() + 1.2)
  let words = if name == "story" { widest(face, "story", ..font) } else if name == "rules" {
    widest(face, "rows", "rules", weight: "bold", ..font) + 1.2 + if face.rules.any(line => line.at("lines", default: ()) != ()) { 2.3 } else { 0 }
  } else if name == "marks" { widest(face, "marks", weight: "bold", ..font) + 2 } else {
    let columns = calc.max(1, ..face.stats.map(group => calc.min(3, group.figures.len())))
    calc.max(widest(face, "facts", ..font), (widest(face, "stats", ..font) * 0.85 + 0.4) * columns)
  }
  calc.max(words, ..tables)
}

#let title-of(face, c, look, width, height, largest, smallest) = {
  let side = calc.max(4mm, calc.min(largest * 2.3, height))
  let room = if face.badge == () { width } else { width - side - 2mm }
  let font = font-of(face, "title", usual: heading-font)
  let kicker = if face.kicker != () {
    let words = runs(face.kicker)
    if "title" in face.layout.fonts { words = text(..font, words) }
    block(below: 0.5em, text(size: calc.max(smallest, largest * 0.72), (look.kicker)(c, words)))
  }
  let name = text(..font, weight: "bold", if face.title == () { hide[X] } else { runs(face.title) })
  let one-line = largest * 1.45 * calc.min(1, room * 0.98 / measure(text(size: largest * 1.45, name)).width)
  let usual = if look.title-side != none { look.title-side } else if face.badge == () { "centre" } else { "start" }
  let lines = align(side-of(face, "title", usual), { set par(leading: 0.38em); kicker; block(above: 0em, name) })
  let body = text(fill: ink-of(face, "title", (look.title-ink)(c)), directed(face, lines))
  let word = widest(face, "title", "kicker", ..font, weight: "bold")
  let fitted = shrunk(body, room, height, calc.max(one-line, largest * 1.15, smallest), smallest, word: word)
  fitted + if face.badge != () {
    (
      body: grid(columns: (side, room), gutter: 2mm, align: horizon, badge(face.badge, side, c), fitted.body),
      height: calc.max(side, fitted.height),
    )
  } else { (:) }
}
