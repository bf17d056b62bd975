// A rule sheet or a guide: a title across the page, then its sections in columns.
#import "common.typ": *
#show: themed

// What fits on one page has one column. From the third page on, it needs contents and page numbers.
#let letters = letters-in(data.sections) + letters-in(data.opening)
#let figures = data.sections.map(section => section.blocks).flatten().filter(part => "blocks" in part).map(
  part => part.blocks.filter(inner => inner.type == "figure"),
).flatten()
#let short = letters + 600 * figures.len() + 110 * data.sections.len() < 1700
#let long = letters > 8000

#set page(
  width: data.page.at(0) * 1mm,
  height: data.page.at(1) * 1mm,
  margin: (x: if short { 30mm } else { 17mm }, top: 17mm, bottom: 20mm),
  fill: if paper != white { paper },
  columns: if short { 1 } else { data.columns },
  footer: context {
    set text(size: 8.5pt, fill: accent)
    smallcaps(runs(data.title))
    h(1fr)
    if counter(page).final().first() > 1 { counter(page).display() }
  },
)
#set columns(gutter: 8mm)
#set text(size: if short { 11pt } else { 10pt }, hyphenate: false)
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
// A figure is never parted from the word that it counts.
#show regex("\\b\\d{1,3} \\p{Ll}{2,12}\\b"): box

#place(top, scope: "parent", float: true, clearance: 7mm, block(
  width: 100%,
  fill: tint,
  inset: (x: 8mm, y: 7mm),
  stroke: (top: 3pt + accent),
  grid(
    columns: (1fr, auto),
    align: horizon,
    {
      set par(leading: 0.35em)
      block(below: 4.5mm, text(font: data.theme.heading, size: 28pt, weight: "semibold", fill: accent, runs(data.title)))
      text(size: 11.5pt, runs(data.subtitle))
    },
    if data.icon != none { pad(left: 6mm, image(data.icon.icon, height: 20mm, width: 20mm, fit: "contain")) },
  ),
))

#{
  set text(size: 10.8pt)
  blocks(data.opening)
}

#if long {
  block(width: 100%, above: 1.4em, fill: tint, inset: 1em, radius: 2pt, {
    set text(size: 9pt)
    show outline.entry: set block(above: 0.55em)
    set outline.entry(fill: text(fill: rule, repeat(gap: 0.25em)[.]))
    block(below: 0.8em, text(font: data.theme.heading, size: 11pt, weight: "semibold", fill: accent, smallcaps(data.labels.contents)))
    outline(title: none, depth: 1)
  })
}

#for section in data.sections {
  let body = {
    [#heading(level: 1, runs(section.title))#if section.anchor != "" { label(section.anchor) }]
    // What is looked up, and not read through, is set smaller.
    set text(size: 0.92em) if long and section.anchor in ("rulings", "glossary", "walkthroughs")
    blocks(section.blocks, pages: long)
  }
  let whole = section.blocks.any(part => part.type == "figure" and part.width == none)
  if whole { page(columns: 1, margin: (x: 12mm), body) } else { body }
}

#if data.credits.len() > 0 {
  block(above: 1.8em, width: 100%, inset: (top: 0.7em), stroke: (top: 0.3pt + rule), breakable: false, {
    set text(size: 8.5pt)
    for credit in data.credits { par(runs(credit)) }
  })
}
