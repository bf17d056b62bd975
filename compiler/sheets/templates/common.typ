// What every PDF shares: the data, the theme, and how runs, lines and blocks are set.
#let data = json(bytes(sys.inputs.data))
#let colours = ("accent", "ink", "paper", "tint", "rule")
#let (accent, ink, paper, tint, rule) = colours.map(name => rgb(data.theme.at(name)))

#let themed(body) = {
  let (lang, ..region) = data.language.split("-")
  set document(title: data.at("name", default: none), date: none)
  set text(font: data.theme.body, fill: ink, lang: lang)
  set text(region: region.at(0)) if region.len() > 0 and region.at(0).len() == 2
  // A word that is longer than any line may break anywhere, where it would be cut off.
  show regex("[^\s]{26,}"): word => word.text.clusters().map(box).join()
  body
}

// An icon is as tall as the line's letters, and never moves the lines apart.
#let icon(run, size: 1.1em) = box(width: size + 0.1em, height: 0.65em, place(
  center + horizon,
  image(run.icon, width: size, height: size, fit: "contain", alt: run.text),
))

#let page-of(target) = context {
  let there = locate(label(target)).page()
  if there != here().page() { text(size: 0.85em, fill: accent)[~(#data.labels.page~#there)] }
}

#let runs(items, pages: false) = for (place, run) in items.enumerate() {
  let style = run.at("style", default: none)
  if "icon" in run { icon(run) } else if style == "strong" { strong(run.text) } else if (
    style == "emphasis"
  ) { emph(run.text) } else if style == "code" {
    text(font: "DejaVu Sans Mono", size: 0.8em, run.text)
  } else if style == "link" {
    link(label(run.target), run.text)
    let later = items.slice(place + 1).map(other => other.at("target", default: none))
    let icons = items.slice(place + 1).position(other => "icon" not in other)
    if pages and run.target not in later and icons in (0, none) { page-of(run.target) }
  } else { run.text }
}

#let lines(items, depth: 0, gap: 0.6em, pages: false) = {
  let marker(line) = if line.continues { none } else if line.number == none {
    text(fill: accent, ("•", "–").at(calc.rem(depth, 2)))
  } else {
    let pattern = ("1.", "a.", "i.").at(calc.rem(depth, 3))
    text(fill: accent, weight: if depth == 0 { "bold" } else { "regular" }, numbering(pattern, line.number))
  }
  let wide = items.any(line => line.number != none and line.number > 9)
  let indent = if items.all(line => line.number == none) { 0.9em } else if wide { 1.7em } else { 1.3em }
  for line in items {
    block(above: gap, below: gap, sticky: line.lines.len() > 0, grid(
      columns: (indent, 1fr),
      marker(line), runs(line.runs, pages: pages),
    ))
    if line.lines.len() > 0 {
      let numbered = items.any(other => other.number != none)
      let inner = lines(line.lines, depth: depth + int(numbered or depth > 0), gap: gap, pages: pages)
      block(above: gap, below: gap, inset: (left: indent), inner)
    }
  }
}

#let is-figure(cell) = cell.all(run => "icon" in run or run.text.match(regex("^[\d\s×+−–-]*$")) != none)

#let table-of(part) = {
  let count = part.rows.at(0).len()
  let column(place) = part.rows.map(row => row.at(place))
  let length(place) = calc.max(..column(place).map(cell => cell.map(run => if "icon" in run { 2 } else { run.text.len() }).sum(default: 0)))
  let longest = range(count).sorted(key: length).last()
  let headed = part.head.len() > 0
  set par(justify: false)
  set text(size: if count > 4 { 0.85em } else { 0.95em }, hyphenate: count > 3)
  table(
    columns: range(count).map(place => if place == longest or length(place) > 22 or (count == 4 and not headed and calc.odd(place)) { calc.sqrt(length(place) + 1) * 1fr } else { auto }),
    align: (x, _) => if column(x).all(is-figure) { center } else { left },
    inset: (x: 0.35em, y: 0.42em),
    stroke: (_, y) => (bottom: if headed and y == 0 { 0.6pt + accent } else { 0.3pt + rule }),
    ..if headed { (table.header(..part.head.map(cell => table.cell(align: bottom, text(fill: accent, weight: "bold", size: 0.9em, runs(cell))))),) },
    ..part.rows.map(row => row.map(cell => table.cell(breakable: false, runs(cell)))).flatten(),
  )
}

#let anchor(part) = if part.anchor != "" [#metadata(none)#label(part.anchor)]
#let titled(part) = {
  if part.icon != none [#icon(part.icon)~]
  runs(part.title)
}

#let blocks(parts, gap: 0.6em, pages: false) = for part in parts {
  let inner(parts) = blocks(parts, gap: gap, pages: pages)
  if part.type == "paragraph" {
    let body = runs(part.runs, pages: pages)
    par(if part.style == "story" { emph(body) } else if part.style == "note" {
      text(size: 0.9em, body)
    } else { body })
  } else if part.type == "steps" {
    lines(part.lines, gap: gap, pages: pages)
  } else if part.type == "table" {
    table-of(part)
  } else if part.type == "figure" and part.width != none {
    block(width: 100%, breakable: false, above: 1em, below: 1em, align(center, {
      layout(room => {
        let wide = image(part.image, width: room.width * part.width)
        if measure(wide).height > 21cm { image(part.image, height: 21cm) } else { wide }
      })
      if part.caption.len() > 0 { text(size: 0.88em, emph(runs(part.caption))) }
    }))
  } else if part.type == "figure" {
    image(part.image, width: 100%, height: 1fr, fit: "contain")
    align(center, text(size: 0.88em, emph(runs(part.caption))))
  } else if part.title.len() == 0 {
    block(above: gap * 1.5, below: gap * 1.3, anchor(part) + inner(part.blocks))
  } else if part.style == "section" {
    anchor(part)
    heading(level: 2, titled(part))
    inner(part.blocks)
  } else if part.style == "box" {
    block(fill: tint, width: 100%, inset: 0.8em, radius: 2pt, above: 1em, below: 1em, breakable: part.blocks.len() > 3, {
      block(sticky: true, below: gap, text(fill: accent, strong(anchor(part) + titled(part))))
      inner(part.blocks)
    })
  } else {
    let title = strong(anchor(part) + titled(part))
    let first = part.blocks.at(0, default: (type: none))
    if first.type == "paragraph" {
      block(above: gap * 1.6, below: gap * 1.3, par[#title #runs(first.runs, pages: pages)])
      inner(part.blocks.slice(1))
    } else {
      block(above: gap * 1.6, below: gap, sticky: true, title)
      inner(part.blocks)
    }
  }
}
