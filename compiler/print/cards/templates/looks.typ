// The looks of a front. A look paints the grounds; `front.typ` says where they and the text go.
#import "parts.typ": *

#let plate(area, by, ..paint) = at(area.x + by.x, area.y + by.y, rect(width: area.width - 2 * by.x, height: area.height - 2 * by.y, ..paint))
#let whole(face, bleed) = bled(face, bleed, 0mm, 0mm, ..sides(face))
#let flush = (x: 0mm, y: 0mm)
#let night(c) = color.mix((c.band, 22%), (rgb("#0e0d10"), 78%))

// What stands where there is no picture: the card's icon, on rays.
#let emblem-in(face, c, area, inner, ground, rays) = if face.title != () {
  if ground != none { wash(area, ground) }
  let reach = calc.max(area.width, area.height) * 2.4
  let (x, y) = (inner.x + inner.width / 2, inner.y + inner.height / 2)
  if rays != none {
    let drawn = at(x - area.x - reach / 2, y - area.y - reach / 2, star(reach, 18, 0.06, fill: rays))
    at(area.x, area.y, box(width: area.width, height: area.height, clip: true, drawn))
  }
  let side = calc.min(inner.height * 0.8, inner.width * 0.62)
  at(x - side / 2, y - side / 2, medallion(face.emblem, side, c))
}

// Each painter is given the face, its colours, its bleed, and a box of the card.
#let classic = (
  // How far text keeps from the cut, and how much further from the foot.
  edge: safe,
  foot: 0mm,
  // Whether the picture lies behind the whole card, unless it has a place of its own.
  behind: false,
  // Whether figures stand in a row of pills, and rules in a tinted box.
  pills: false,
  boxed: true,
  title-side: none,
  title-ink: c => c.on_band,
  kicker: (c, words) => text(tracking: 0.03em, smallcaps(words)),
  footer-ink: c => c.strong,
  ground: (face, c, bleed) => wash(whole(face, bleed), c.paper),
  band: (face, c, bleed, box) => {
    let area = bled(face, bleed, ..box.values())
    wash(area, c.band)
    let bottom = box.y + box.height
    if bottom < sides(face).at(1) { at(area.x, bottom - 0.5pt, line(length: area.width, stroke: 1pt + c.trim)) }
  },
  picture: (face, c, bleed, box) => {
    let area = bled(face, bleed, ..box.values())
    if face.picture != none { pictured(face, face.picture, area, bleed) } else {
      emblem-in(face, c, area, box, c.tint, if c.tint != c.paper { c.band.transparentize(88%) })
    }
  },
  // Text may lie over a picture that has a place of its own, and then needs a ground.
  panel: (face, c, bleed, box) => if is-placed(face, "picture") {
    wash(bled(face, bleed, ..box.values()), c.paper.transparentize(12%))
  },
)
#let classic = classic + (footing: classic.panel)

// White and flat: the picture first, a title in ink, and a bar of colour at the foot.
#let modern = classic + (
  edge: safe + 0.6mm,
  foot: 2mm,
  pills: true,
  boxed: false,
  title-side: "start",
  title-ink: c => c.ink,
  kicker: (c, words) => text(font: "DejaVu Sans Mono", size: 0.9em, weight: "bold", tracking: 0.08em, fill: c.strong, upper(words)),
  footer-ink: c => c.on_band,
  band: (face, c, bleed, box) => {
    (classic.panel)(face, c, bleed, box)
    let x = calc.max(box.x, safe + 0.6mm)
    at(x, box.y + box.height - 0.3mm, rect(width: calc.min(box.x + box.width, sides(face).at(0) - safe - 0.6mm) - x, height: 0.3mm, fill: c.strong))
  },
  picture: (face, c, bleed, box) => {
    let area = bled(face, bleed, ..box.values())
    if face.picture != none { pictured(face, face.picture, area, bleed) } else { emblem-in(face, c, area, box, c.band, none) }
    at(area.x, box.y + box.height - 1.1mm, rect(width: area.width, height: 1.1mm, fill: c.band))
  },
  footing: (face, c, bleed, box) => wash(bled(face, bleed, ..box.values()), c.band),
)

// A box of the card, kept so far from the cut on every side.
#let inside(face, box, by, foot: 0mm) = {
  let (width, height) = sides(face)
  let (x, y) = (calc.max(box.x, by), calc.max(box.y, by))
  let (right, bottom) = (calc.min(box.x + box.width, width - by), calc.min(box.y + box.height, height - by - foot))
  (x: x, y: y, width: calc.max(0mm, right - x), height: calc.max(0mm, bottom - y))
}
#let foot-of(face) = if face.footer == () { 0mm } else { 3.6mm }

// A trading card: a dark border, and plates for the title, the picture and the text.
#let framed = classic + (
  edge: safe + 2.4mm,
  foot: 0.4mm,
  pills: true,
  boxed: false,
  title-side: "start",
  title-ink: c => c.ink,
  kicker: (c, words) => text(fill: c.strong, tracking: 0.03em, smallcaps(words)),
  footer-ink: c => rgb("#f4efe4"),
  ground: (face, c, bleed) => {
    wash(whole(face, bleed), night(c))
    let field = gradient.linear(c.band.lighten(18%), c.band, c.band.darken(25%), angle: 70deg)
    plate(inside(face, whole(face, 0mm), 3mm, foot: foot-of(face)), flush, fill: field, radius: 1.6mm, stroke: 0.5pt + c.trim)
  },
  band: (face, c, bleed, box) => plate(inside(face, box, 4.2mm), (x: 0mm, y: 0.1mm), fill: c.paper, radius: 1.8mm, stroke: 0.8pt + night(c)),
  picture: (face, c, bleed, box) => {
    let area = inside(face, (..box, y: box.y + 0.9mm, height: box.height - 1.8mm), 5mm, foot: foot-of(face))
    if face.picture != none { pictured(face, face.picture, area, 0mm) } else {
      emblem-in(face, c, area, area, c.tint, c.band.transparentize(85%))
    }
    plate(area, flush, stroke: 0.8pt + night(c))
  },
  panel: (face, c, bleed, box) => plate(inside(face, box, 4.2mm, foot: foot-of(face)), flush, fill: c.paper, radius: 1mm, stroke: 0.8pt + night(c)),
  footing: (..) => none,
)

// A dark veil that fades over its last 9 mm, in the direction of `angle`.
#let shade(face, c, bleed, box, angle) = {
  let area = bled(face, bleed, ..box.values())
  let (dark, fading) = (night(c).transparentize(18%), calc.max(0%, 100% - 100% * (9mm / area.height)))
  wash(area, gradient.linear((dark, 0%), (dark, fading), (dark.transparentize(100%), 100%), angle: angle, space: rgb))
}

// The picture from edge to edge, with the title on its shade and the text on a veil.
#let poster = classic + (
  edge: safe + 2mm,
  foot: 0.6mm,
  behind: true,
  pills: true,
  boxed: false,
  title-ink: c => white,
  kicker: (c, words) => text(tracking: 0.14em, fill: c.trim.lighten(55%), smallcaps(words)),
  footer-ink: c => white,
  ground: (face, c, bleed) => wash(whole(face, bleed), gradient.linear(c.band.lighten(12%), c.band.darken(35%), angle: 90deg)),
  band: (face, c, bleed, box) => if box.y < 0.01mm { shade(face, c, bleed, (..box, height: box.height + 6mm), 90deg) } else {
    wash(bled(face, bleed, ..box.values()), night(c).transparentize(22%))
  },
  picture: (face, c, bleed, box) => if face.picture != none { pictured(face, face.picture, bled(face, bleed, ..box.values()), bleed) } else {
    emblem-in(face, c, whole(face, bleed), box, none, white.transparentize(90%))
  },
  panel: (face, c, bleed, box) => plate(inside(face, box, 3.8mm, foot: foot-of(face)), flush, fill: c.paper.transparentize(9%), radius: 2.2mm, stroke: 0.6pt + c.trim),
  footing: (face, c, bleed, box) => shade(face, c, bleed, (..box, y: box.y - 7mm, height: box.height + 7mm), -90deg),
)

// A designer's frame. Where it has less bleed than the print, its edges are mirrored into it.
#let frame(face, bleed) = {
  let own = face.frame.bleed * 1mm
  let (width, height) = sides(face).map(side => side + 2 * own)
  let drawn = box(width: width, height: height, image(face.frame.image, width: width, height: height, fit: "stretch"))
  let steps = if bleed > own { (-1, 1, 0) } else { (0,) }
  let way(step) = if step == 0 { 100% } else { -100% }
  // The copies overlap a little, so that no seam shows.
  for across in steps {
    for down in steps {
      at(across * (width - 0.1mm) - own, down * (height - 0.1mm) - own, scale(x: way(across), y: way(down), drawn))
    }
  }
}

// Under a frame the look gives only its lettering, since the frame has all the grounds.
#let look-of(face) = {
  let look = (classic: classic, modern: modern, framed: framed, poster: poster).at(face.layout.look)
  if face.frame == none { return look }
  let nothing = (..) => none
  look + (
    behind: face.frame.open,
    boxed: false,
    title-ink: c => c.ink,
    kicker: classic.kicker,
    footer-ink: c => c.ink,
    ground: (face, c, bleed) => (classic.ground)(face, c, bleed) + if not face.frame.open { frame(face, bleed) },
    picture: (face, c, bleed, box) => if face.picture != none { (classic.picture)(face, c, bleed, box) } else {
      emblem-in(face, c, box, box, none, none)
    },
    band: nothing,
    panel: nothing,
    footing: nothing,
  )
}
