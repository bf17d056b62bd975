// A rule sheet or a guide: a title across the page, then its sections in columns.
#import "common.typ": *
#show: themed

#set page(
  width: data.page.at(0) * 1mm,
  height: data.page.at(1) * 1mm,
  margin: (x: 17mm, top: 17mm, bottom: 20mm),
  fill: if paper != white { paper },
  columns: data.columns,
  footer: context {
    set text(size: 8.5pt, fill: accent)
    smallcaps(runs(data.title))
    h(1fr)
    counter(page).display()
  },
)
#set columns(gutter: 8mm)
#set text(size: 10pt, hyphenate: false)
#set par(leading: 0.55em, spacing: 0.8em)
#show heading: set text(font: data.theme.heading, fill: accent)
#show heading.where(level: 1): it => block(
  width: 100%,
  above: 1.7em,
  below: 0.8em,
  sticky: true,
  inset: (bottom: 0.35em),
  stroke: (bottom: 0.8pt + accent),
  text(size: 14pt, weight: "semibold", smallcaps(it.body)),
)
#show heading.where(level: 2): set text(size: 11.5pt)
#show heading.where(level: 2): set block(above: 1.3em, below: 0.65em)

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
    if data.icon != none { pad(left: 6mm, image(data.icon.icon, height: 18mm, width: 18mm, fit: "contain")) },
  ),
))

#{
  set text(size: 10.8pt)
  blocks(data.opening)
}

// A sheet of one or two pages is taken in at a glance.
#if data.long {
  show outline.entry.where(level: 1): set block(above: 0.6em)
  show outline.entry.where(level: 2): set text(size: 9pt)
  set outline.entry(fill: text(fill: rule, repeat(gap: 0.25em)[.]))
  outline(title: data.labels.contents, depth: 1)
}

#for section in data.sections {
  let body = {
    anchor(section)
    heading(level: 1, runs(section.title))
    blocks(section.blocks, pages: data.long)
  }
  let whole = section.blocks.any(part => part.type == "figure" and part.width == none)
  if whole { page(columns: 1, margin: (x: 10mm), body) } else { body }
}

#if data.credits.len() > 0 {
  block(above: 1.8em, width: 100%, inset: (top: 0.7em), stroke: (top: 0.3pt + rule), breakable: false, {
    set text(size: 8.5pt)
    for credit in data.credits { par(runs(credit)) }
  })
}
#context [#metadata(here().page()) <pages>]
