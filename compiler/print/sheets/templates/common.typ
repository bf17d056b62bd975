// What every PDF shares: the data, the theme, and how runs, lines and blocks are set.
#let data = json(bytes(sys.inputs.data))
#let colours = ("accent", "ink", "paper", "tint", "rule")
#let (accent, ink, paper, tint, rule) = colours.map(name => rgb(data.theme.at(name)))

#let themed(body) = {
  let (lang, ..region) = data.language.split("-")
  set document(title: data.at("name", default: none), date: none)
  set text(font: data.theme.body, fill: ink, lang: lang)
  set text(region: region.at(0)) if region.len() > 0 and region.at(0).len() == 2
  // A word that is longer than any line may break anywhere, where it would be cut off. Soft hyphens
  // and the scripts that have no spaces break by Unicode's own rules.
  show regex("[^\\s\u{ad}\u{200b}\u{e00}-\u{eff}\u{1000}-\u{109f}\u{1780}-\u{17ff}\u{2e80}-\u{d7ff}\u{f900}-\u{faff}\u{ff00}-\u{ffef}]{26,}"): word => word.text.clusters().map(box).join()
  // A figure is never parted from the word that it counts, nor a player from their number.
  let player = data.at("labels", default: (:)).at("player", default: "").replace(regex("\\W"), "")
  show regex("\\b(\\d{1,3} \\p{Ll}{2,10}" + if player != "" { "|(?i:" + player + ") \\d" } + ")\\b"): box
  show "†": mark => text(fill: accent, super(typographic: false, size: 0.75em, mark))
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

// An icon stays on the line of the figure before it, and of its own name.
#let glued(items) = items.enumerate().map(((place, run)) => {
  let neighbour(step) = if place + step < 0 { (:) } else { items.at(place + step, default: (:)) }
  let (before, after) = (neighbour(-1), neighbour(1))
  if "icon" in run { return run }
  let said = run.text
  if "icon" in before and before.text == "" { said = said.replace(regex("^ "), "\u{a0}") }
  let ends = "icon" in after and not neighbour(2).at("text", default: "").starts-with(" ")
  if ends or ("icon" in after and said.contains(regex("(\\d|\\bX) $"))) {
    said = said.replace(regex(" $"), "\u{a0}")
  }
  run + (text: said)
})

#let runs(items, pages: false) = for (place, run) in glued(items).enumerate() {
  let style = run.at("style", default: none)
  if "icon" in run { icon(run) } else if style == "strong" { strong(run.text) } else if (
    style == "emphasis"
  ) { emph(run.text) } else if style == "strong-emphasis" { strong(emph(run.text)) } else if style == "code" {
    text(font: "DejaVu Sans Mono", size: 0.8em, run.text)
  } else if style in ("link", "title") {
    link(label(run.target), if style == "title" { emph(run.text) } else { run.text })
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
      let inner = lines(line.lines, depth: depth + int(numbered), gap: gap, pages: pages)
      block(above: gap, below: gap, inset: (left: indent), inner)
    }
  }
}

#let is-figure(cell) = cell.all(run => "icon" in run or run.text.match(regex("^[\d\s,×+−–-]*$")) != none)

#let table-of(part) = {
  let count = part.rows.at(0).len()
  let column(place) = part.rows.map(row => row.at(place))
  let letters(cell) = cell.map(run => if "icon" in run { "__" } else { run.text }).sum(default: "")
  let length(place) = calc.max(..column(place).map(cell => letters(cell).split("\n")).flatten().map(line => line.clusters().len()))
  let headed = part.head.len() > 0
  let figures = range(count).map(place => count > 1 and column(place).all(is-figure) and (count != 3 or column(place).any(cell => letters(cell) != "–")))
  // The columns of words share what room the figures leave, each by its length.
  let wordy = range(count).filter(place => not figures.at(place))
  let longest = wordy.sorted(key: length).at(-1, default: 0)
  let width(place) = if place == longest or (place in wordy and length(place) > 22) {
    calc.sqrt(length(place) + 1) * 1fr
  } else { auto }
  set par(justify: false)
  set text(size: if count > 20 { 0.8em } else if count > 4 { 0.85em } else { 0.95em })
  table(
    columns: if headed and count == 3 and wordy.len() == 3 { (1fr,) * 3 } else { range(count).map(width) },
    align: (x, _) => if not figures.at(x) { left } else if x == 0 and count < 4 and not headed { right } else { center },
    inset: (x: if count > 20 { 0.26em } else if count > 5 { 0.28em } else { 0.4em }, y: 0.4em),
    stroke: (_, y) => (bottom: if headed and y == 0 { 0.6pt + accent } else { 0.3pt + rule }),
    ..if headed { (table.header(..part.head.map(cell => table.cell(align: bottom, text(fill: accent, weight: "bold", size: 0.9em, runs(cell))))),) },
    ..part.rows.map(row => row.map(cell => table.cell(breakable: letters(cell).len() > 400, runs(cell)))).flatten(),
  )
}

// Icons and their names, down as many columns as the room allows.
#let legend(pairs) = layout(room => {
  let count = calc.max(1, calc.min(3, pairs.len(), int(room.width / text.size / 8.2)))
  let depth = calc.ceil(pairs.len() / count)
  let pair(place) = pairs.at(place, default: ((), ())).map(runs)
  set par(leading: 0.3em)
  grid(
    columns: (auto, 1fr) * count,
    column-gutter: 0.3em,
    row-gutter: 0.62em,
    ..range(depth).map(row => range(count).map(column => pair(column * depth + row))).flatten(),
  )
})

#let letters-in(part) = if type(part) == array { part.map(letters-in).sum(default: 0) } else if type(part) != dictionary {
  0
} else if "text" in part { part.text.len() } else { letters-in(part.values()) }

#let anchor(part) = if part.anchor != "" [#metadata(none)#label(part.anchor)]
#let titled(part) = {
  if part.icon != none [#icon(part.icon)~]
  runs(part.title)
}

#let blocks(parts, gap: 0.6em, pages: false) = for (place, part) in parts.enumerate() {
  // A sentence that opens a list stays with it.
  let opens(place) = parts.at(place + 1, default: (type: none)).type in ("steps", "table")
  let inner(parts) = blocks(parts, gap: gap, pages: pages)
  if part.type == "paragraph" {
    let body = runs(part.runs, pages: pages)
    block(sticky: opens(place), par(if part.style == "story" { emph(body) } else if part.style == "note" {
      text(size: 0.9em, body)
    } else { body }))
  } else if part.type == "steps" {
    block(above: gap * 1.2, below: gap * 1.5, lines(part.lines, gap: gap, pages: pages))
  } else if part.type == "table" and part.style == "legend" {
    block(above: gap * 1.8, below: gap * 1.6, breakable: part.rows.len() > 40, legend(part.rows))
  } else if part.type == "table" {
    block(above: gap * 1.4, below: gap * 1.6, breakable: part.rows.len() > 8 or part.rows.any(row => row.any(cell => cell.any(run => run.text.len() > 200))), table-of(part))
  } else if part.type == "figure" and part.width != none {
    block(width: 100%, breakable: false, above: 1em, below: 1em, align(center, {
      layout(room => {
        let wide = image(part.image, width: calc.min(room.width, 84mm) * part.width)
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
    [#heading(level: 2, titled(part))#if part.anchor != "" { label(part.anchor) }]
    inner(part.blocks)
  } else if part.style == "box" {
    block(fill: tint, width: 100%, inset: 0.8em, radius: 2pt, above: 1em, below: 1em, breakable: letters-in(part) > 900, {
      block(sticky: true, below: gap, text(fill: accent, strong(anchor(part) + titled(part))))
      inner(part.blocks)
    })
  } else {
    let title = strong(anchor(part) + titled(part))
    let first = part.blocks.at(0, default: (type: none))
    if first.type == "paragraph" {
      let listing = part.blocks.at(1, default: (type: none)).type == "steps"
      block(above: gap * 1.75, below: gap * 1.2, sticky: listing, par[#title #runs(first.runs, pages: pages)])
      inner(part.blocks.slice(1))
    } else {
      block(above: gap * 1.75, below: gap, sticky: true, title)
      inner(part.blocks)
    }
  }
}
