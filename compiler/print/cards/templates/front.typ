// A front: its parts one under another, but for those that have a place of their own.
// Each part gets a slot, which has its `box` on the card and its `text`, ready to be placed.
#import "parts.typ": *
#import "looks.typ": frame, look-of, whole
#import "texts.typ": font-of, ink-of, least-width, title-of, written

#let placed(face, name) = {
  let (width, height) = sides(face)
  let (left, top, right, bottom) = face.layout.places.at(name)
  (x: width * left / 100, y: height * top / 100, width: width * (right - left) / 100, height: height * (bottom - top) / 100)
}

// The part of a box in which text may stand.
#let within(face, look, box, pad: 0mm) = {
  let (width, height) = sides(face)
  let foot = look.edge + if face.footer == () { 0mm } else { 3.2mm + look.foot }
  let (left, top) = (calc.max(box.x + pad, look.edge), calc.max(box.y + pad, look.edge))
  let (right, bottom) = (calc.min(box.x + box.width - pad, width - look.edge), calc.min(box.y + box.height - pad, height - foot))
  (x: left, y: top, width: calc.max(1mm, right - left), height: calc.max(0mm, bottom - top))
}

// The size of type for the parts that follow one another, and the height that is left for a picture.
#let fitting(face, texts, width, free, has-picture) = {
  let (largest, smallest) = face.layout.type.map(size => size * 1pt)
  let height = sides(face).at(1)
  let word = calc.max(0, ..texts.keys().map(name => least-width(face, name)))
  let heights(size) = texts.pairs().map(((name, body)) => (name, tall(width, text(size: size, body)))).to-dict()
  let spare(size) = if word * size > width { -1mm } else { free - heights(size).values().sum(default: 0mm) }
  // Type that reads well comes before a large picture, and any type at all before a small one.
  let wanted(size) = height * if not has-picture or size <= calc.max(largest * 0.76, smallest) { 0 } else if size > largest * 0.86 { 0.24 } else { 0.14 }
  let found = ladder(largest, smallest).find(size => spare(size) >= wanted(size))
  let size = if found == none { smallest } else { found }
  (size: size, heights: heights(size), spare: calc.max(0mm, spare(size)), fits: found != none)
}

#let flow(face, c, look, parts) = {
  let height = sides(face).at(1)
  let (largest, smallest) = face.layout.type.map(size => size * 1pt)
  let (gap, pad) = (largest * if look.pills { 0.66 } else { 0.8 }, largest * 0.6)
  let names = face.layout.order.filter(name => not is-placed(face, name) and (name in parts or name in ("title", "picture")))
  let rest = placed(face, "rest")
  // In a frame, a box for the text is only for the text.
  if face.frame != none and face.frame.open and rest.height < height * 0.6 { names = names.filter(name => name != "picture") }
  let room = within(face, look, rest)
  if names == () or (names == ("picture",) and room.height < 5mm) { return () }
  let texts = parts.pairs().filter(((name, _)) => name in names).to-dict()
  // A band or a picture that comes first starts at the edge, and its text keeps clear of it.
  let lead = if names.first() == "picture" { 0mm } else {
    calc.max(0mm, room.y - rest.y - if names.first() == "title" { pad } else { gap })
  }
  let after-text = range(1, names.len()).filter(n => names.at(n - 1) in texts and names.at(n) not in texts)
  let free = room.y + room.height - rest.y - lead - gap * (texts.len() + after-text.len())
  let attempt(largest) = {
    let title = if "title" in names { title-of(face, c, look, room.width, height * 0.26, largest, smallest) }
    let left = free - if title == none { 0mm } else { title.height + 2 * pad }
    (title, fitting(face, texts, room.width, left, "picture" in names))
  }
  let (title, fitted) = attempt(largest)
  if not fitted.fits { (title, fitted) = attempt(smallest / 1.15) }
  let fits = fitted.fits and (title == none or title.fits)

  let next(name) = names.at(names.position(other => other == name) + 1, default: "")
  let leads-text = "picture" in names and next("picture") in texts and not look.pills and not look.behind
  let picture = if "picture" not in names or fitted.spare < height * 0.1 { 0mm } else if leads-text {
    calc.min(fitted.spare - gap * 0.3, height * if face.picture == none and face.emblem == none { 0.42 } else { 0.6 })
  } else if names.last() == "picture" { fitted.spare + if look.pills { 3mm } else { -1.5mm } } else { fitted.spare }
  let top = rest.y
  let slots = ()
  for (place, name) in names.enumerate() {
    let start = if place == 0 { lead } else { 0mm }
    if place in after-text { top += gap }
    let slot(high, words) = (name: name, box: (..rest, y: top, height: high), text: words)
    if name == "title" {
      slots.push(slot(start + title.height + 2 * pad, at(room.x, top + start + pad, title.body)))
      top += start + title.height + 2 * pad
    } else if name == "picture" and picture > 0mm {
      slots.push(slot(picture, none))
      top += picture + if leads-text { (fitted.spare - picture) / 2 } else { 0mm }
    } else if name in texts {
      let own = start + gap + fitted.heights.at(name)
      let words = at(room.x, top + start + gap, block(width: room.width, text(size: fitted.size, texts.at(name))))
      // Texts that follow one another share a ground, and the last runs down to the foot.
      let above = if place > 0 and names.at(place - 1) in texts { slots.pop() } else { slot(0mm, none) }
      let bottom = top + own + gap
      if look.pills and place == names.len() - 1 { bottom = rest.y + rest.height }
      slots.push((name: "text", box: (..above.box, height: bottom - above.box.y), text: above.text + words))
      top += own
    }
  }
  slots + if not fits { ((name: "overflow", box: none, text: overflow(face, smallest)),) }
}

#let own-places(face, c, look, parts) = {
  let (largest, smallest) = face.layout.type.map(size => size * 1pt)
  let slot(name, box, fitted, x, y) = ((name: name, box: box, text: at(x, y, fitted.body) + if not fitted.fits { overflow(face, smallest) }),)
  if is-placed(face, "title") {
    let inner = within(face, look, placed(face, "title"), pad: 1mm)
    let own = title-of(face, c, look, inner.width, inner.height, largest, smallest)
    slot("title", placed(face, "title"), own, inner.x, inner.y + (inner.height - own.height) / 2)
  }
  for (name, body) in parts.pairs().filter(((name, _)) => is-placed(face, name)) {
    let inner = within(face, look, placed(face, name), pad: 1.5mm)
    let own = shrunk(body, inner.width, inner.height, largest, smallest, word: least-width(face, name))
    slot("text", placed(face, name), own, inner.x, inner.y)
  }
  ()
}

#let footer(face, c, look) = {
  let (width, height) = sides(face)
  set text(size: 5.5pt, fill: ink-of(face, "footer", (look.footer-ink)(c)), ..font-of(face, "footer"))
  context {
    let name = smallcaps(runs(face.footer))
    let short = measure(name).width < width - 2 * safe - 8mm
    at(safe, height - safe - 1.4mm, block(width: width - 2 * safe)[#if short { name }#h(1fr)#face.number])
  }
}

#let front(face, bleed) = context {
  let (c, look, (width, height)) = (colours(face), look-of(face), sides(face))
  let parts = written(face, c, look)
  let slots = flow(face, c, look, parts) + own-places(face, c, look, parts)
  let paint(painter, name) = for slot in slots { if slot.name == name { painter(face, c, bleed, slot.box) } }
  set text(fill: c.ink)
  (look.ground)(face, c, bleed)
  if is-placed(face, "picture") { (look.picture)(face, c, bleed, placed(face, "picture")) } else if (
    look.behind and face.picture != none and "picture" in face.layout.order
  ) { (look.picture)(face, c, bleed, whole(face, 0mm)) } else { paint(look.picture, "picture") }
  if face.frame != none and face.frame.open { frame(face, bleed) }
  if face.footer != () { (look.footing)(face, c, bleed, (x: 0mm, y: height - safe - 2.8mm, width: width, height: safe + 2.8mm)) }
  paint(look.band, "title")
  paint(look.panel, "text")
  for slot in slots { slot.text }
  if face.footer != () { footer(face, c, look) }
}
