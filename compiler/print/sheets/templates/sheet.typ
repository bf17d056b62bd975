// A rule sheet or a guide: a title across the page, then its sections in columns.
#import "common.typ": *
#show: themed

#let (width, height) = data.page.map(side => side * 1mm)
#let letters = letters-in(data.sections) + letters-in(data.opening)
// From about the third page on, a sheet needs contents and page references.
#let long = letters > 8000
#let (narrow-margin, wide-margin) = (17mm, 28mm)

#set columns(gutter: 8mm)
#set text(size: 10pt, hyphenate: false)
#set par(leading: 0.55em, spacing: 0.85em)
#show heading: set text(font: data.theme.heading, fill: accent)
#show heading.where(level: 1): it => block(
  width: 100%,
  above: 1.5em,
  below: 0.75em,
  sticky: true,
  inset: (bottom: 0.3em),
  stroke: (bottom: 0.8pt + accent),
  text(size: 14pt, weight: "semibold", smallcaps(it.body)),
)
#show heading.where(level: 2): set text(size: 11.5pt)
#show heading.where(level: 2): set block(above: 1.25em, below: 0.65em)

#let banner = block(width: 100%, fill: tint, inset: (x: 8mm, y: 7mm), stroke: (top: 3pt + accent), grid(
  columns: (1fr, auto),
  align: horizon,
  {
    set par(leading: 0.35em)
    let title = text(font: data.theme.heading, size: 28pt, weight: "semibold", fill: accent, runs(data.title))
    block(below: 4.5mm, title)
    text(size: 11.5pt, runs(data.subtitle))
  },
  if data.icon != none { pad(left: 6mm, image(data.icon.icon, height: 20mm, width: 20mm, fit: "contain")) },
))

#let contents = block(width: 100%, above: 1.4em, fill: tint, inset: 1em, radius: 2pt, {
  set text(size: 9pt)
  show outline.entry: set block(above: 0.55em)
  set outline.entry(fill: line(length: 100%, stroke: (paint: rule, thickness: 0.7pt, dash: "dotted")))
  let title = smallcaps(data.labels.contents)
  block(below: 0.8em, text(font: data.theme.heading, size: 11pt, weight: "semibold", fill: accent, title))
  outline(title: none, depth: 1)
})

#let takes-a-page(section) = section.blocks.any(part => part.type == "figure" and part.width == none)

#let chapter(section) = {
  [#heading(level: 1, runs(section.title))#if section.anchor != "" { label(section.anchor) }]
  // What is looked up, and not read through, is set smaller.
  set text(size: 0.92em) if long and section.anchor == "glossary"
  blocks(section.blocks, pages: long)
}

#let body = {
  text(size: 1.08em, blocks(data.opening))
  // How to win comes before the contents, so that it is on the first page.
  let first = int(data.sections.at(0, default: (anchor: none)).anchor == "aim")
  for (place, section) in data.sections.enumerate() {
    if long and place == first { contents }
    if takes-a-page(section) { page(columns: 1, margin: (x: 12mm), chapter(section)) } else { chapter(section) }
  }
  if data.credits.len() > 0 {
    block(above: 1.8em, width: 100%, inset: (top: 0.7em), stroke: (top: 0.3pt + rule), breakable: false, {
      set text(size: 8.5pt)
      for credit in data.credits { par(runs(credit)) }
    })
  }
}

// What fits on one page as one column is set so, and not beside an empty one.
#context {
  let tall(size) = measure(block(width: width - 2 * wide-margin, text(size: size, banner + body))).height
  let may-fit = letters < 5000 and not data.sections.any(takes-a-page)
  let size = if may-fit { (11pt, 10pt).find(size => tall(size) <= height - 46mm) }
  let columns = if size == none { data.columns } else { 1 }
  let margin = if columns == 1 { wide-margin } else { narrow-margin }
  // Two columns that share one page are made about level.
  let column = (width - 2 * narrow-margin - 8mm) / 2
  let used = if may-fit and columns == 2 { measure(block(width: column, body)).height / 2 + 95mm } else { height }
  set text(size: size) if size != none
  set page(
    width: width,
    height: height,
    margin: (x: margin, top: 17mm, bottom: calc.max(20mm, height - used)),
    fill: if paper != white { paper },
    columns: columns,
    foreground: context place(bottom + center, dy: -11mm, block(width: width - 2 * margin, {
      set text(size: 8.5pt, fill: accent)
      set align(left)
      smallcaps(runs(data.title))
      h(1fr)
      if counter(page).final().first() > 1 { counter(page).display() }
    })),
  )
  place(top, scope: "parent", float: true, clearance: 7mm, banner)
  body
}
