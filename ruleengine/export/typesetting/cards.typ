// The usual card: a frame in its colour with its name, round a panel with its art and its text.

#import "fitting.typ": fit, height-of, name-size, plain, shown
#import "parts.typ": *

/// The text, and under it a table of the listed columns, which shrink together.
#let wording(it) = {
  let row(each) = block(width: 100%, inset: (y: 0.2em), stroke: (top: 0.15mm + luma(185)), {
    // A count stays on the line of what it counts.
    show regex("\\d+ \\p{L}+|\\p{L}+ ×\\d+"): box
    if each.text == () {
      align(center, strong(shown(each.label)))
    } else {
      let label = text(size: 0.9em, fill: luma(60), shown(each.label))
      align(right, [#label#h(0.6em) #h(1fr)#strong(shown(each.text))])
    }
  })
  let rows = it.stats.map(row)
  let table = if rows != () { block(width: 100%, stroke: (bottom: 0.15mm + luma(185)), rows.join()) }
  let words = (it.text, ..it.stats.map(each => each.label + (" ",) + each.text)).map(plain)
  ((shown(it.text), table).filter(part => part != none).join(v(0.55em)), words.join(" ").trim())
}

/// What stands in for art on a card that has only a name: its last number, or its first letter.
#let monogram(name) = {
  let number = name.match(regex("\\d{1,3}$"))
  if number == none { upper(name.first()) } else { number.text }
}

/// The owner, the name and the corner mark. Returns them with the height that they take.
#let head(it, title, scale, margin, save-ink) = {
  let (badge, size) = (calc.max(10.5mm * scale, calc.min(9mm, 15mm * scale)), 15pt * calc.max(scale, 0.76))
  let (x, width) = (margin, it.width - 2 * margin)
  let drawn = if it.seat != none {
    put(x, margin + 0.15 * badge, seat-badge(it.seat, 0.7 * badge, save-ink))
    (x, width) = (x + 0.7 * badge + 1mm, width - 0.7 * badge - 1mm)
  }
  if "corner" in it.marks {
    let mark = it.marks.corner
    let wide = mark-width(mark, badge, 1.2 * size, width * 0.42)
    let value = labelled(it, mark, wide - 0.18 * badge, 0.86 * badge, 1.2 * size)
    let colour = colour-or(mark.colour, white)
    drawn += put(x + width - wide, margin, plate(wide, badge, colour, save-ink, radius: 0.28 * badge, value))
    width -= wide + 1mm
  }
  size = name-size(title, size, width)
  let key = if it.key == () { 0mm } else { 2.6mm }
  let needed = height-of(strong(shown(title)), size * 0.7, width) + key
  let height = calc.max(badge, calc.min(needed, it.height * 0.3))
  let at = if "corner" in it.marks and it.seat == none { left } else { center }
  drawn += put(x, margin, stack(
    fit(title, width, height - key, size, place: it.place, weight: "bold", at: at + horizon),
    fit(it.key, width, key, 6.5pt, place: it.place, least: 4.5pt, at: at + horizon),
  ))
  (drawn, height)
}

#let side-height(scale) = calc.max(14mm * scale, 8mm)

/// The `left` and `right` marks, against the edges of a space. Returns them with their width.
#let sides(it, width, height, scale, save-ink, share: 0.27) = {
  let given = ("left", "right").filter(side => side in it.marks)
  if given == () { return (none, 0mm) }
  let (tall, size) = (calc.min(height, side-height(scale)), 20pt * scale)
  let wide = calc.max(..given.map(side => mark-width(it.marks.at(side), 0.8 * tall, size, width * share)))
  let drawn = for side in given {
    let mark = it.marks.at(side)
    let radius = if side == "left" { (right: 0.2 * tall) } else { (left: 0.2 * tall) }
    let value = labelled(it, mark, wide - 1.4mm, 0.85 * tall, size)
    let tab = plate(wide, tall, colour-or(mark.colour, white), save-ink, radius: radius, value)
    put(if side == "left" { 0mm } else { width - wide }, (height - tall) / 2, tab)
  }
  (drawn, wide)
}

#let foot(it, width, height, scale, save-ink) = {
  let mark = it.marks.foot
  let colour = colour-or(mark.colour, buff)
  // In the frame's own colour, the band would not show as one.
  if mark.colour == it.colour and not save-ink { colour = colour.lighten(60%) }
  // As on the page, a word says what it is by itself, but a bare number needs its label.
  let is-bare = mark.colour != none or plain(mark.text).match(regex("\\d")) == none
  let runs = if is-bare { mark.text } else { mark.label + (" ",) + mark.text }
  block(
    width: width, height: height, inset: (x: 1.5mm, y: 0.5mm),
    fill: if not save-ink { colour }, stroke: (top: if save-ink { 0.8mm + colour } else { 0.2mm + luma(60) }),
    fit(
      runs, width - 3mm, height - 1mm, 11pt * scale, place: it.place, weight: "bold",
      fill: if save-ink { ink } else { ink-on(colour) },
    ),
  )
}

/// The picture or the symbols, in a space that has `inset` kept clear at each side.
#let art(it, width, height, inset, scale, colour, save-ink) = block(
  width: width, height: height, fill: if not save-ink { colour.lighten(84%) },
  align(center + horizon, if it.picture != none {
    let clear = if it.picture.is_clear { 1mm } else { 0mm }
    pictured(it.picture, width - 2 * clear, height - 2 * clear)
  } else if it.symbols != () {
    let largest = if save-ink { 14mm } else { 32mm } * scale
    emblem(it.symbols, (width - 2 * inset) * 0.8, height * 0.74, largest, deep(colour))
  }),
)

/// The text takes what room it needs from the art, and only then shrinks.
#let panel(it, width, height, scale, colour, save-ink) = {
  let (body, words) = wording(it)
  let (pad, size) = (calc.max(2.4mm * scale, 1.1mm), 12pt * calc.max(scale, 0.8))
  let written(x, y, width, height, size: size) = put(x + pad, y + pad / 2, fit(
    body, width - 2 * pad, height - pad, size, words: words, place: it.text_source.place,
  ))
  let has-sides = "left" in it.marks or "right" in it.marks
  if it.picture == none and it.symbols == () {
    let (marks, inset) = sides(it, width, height, scale, save-ink)
    let band = side-height(scale) + 2 * pad
    if body == none {
      let name = fit(it.label, width - 2 * (inset + pad), height - 2 * pad, 22pt * scale, place: it.place, weight: "bold")
      put(inset + pad, pad, name)
    } else if has-sides and band / height < 2 * inset / width and (
      height-of(body, 1.2 * size, width - 2 * (inset + pad)) > 0.3 * height
    ) {
      // Between the marks, a longer text would be a thin column. They go above it instead.
      marks = sides(it, width, band, scale, save-ink).first()
      written(0mm, band - pad, width, height - band + pad)
    } else {
      written(inset, 0mm, width - 2 * inset, height, size: 1.2 * size)
    }
    marks
  } else if body != none and width > 1.6 * height {
    let (marks, inset) = sides(it, width, height, scale, save-ink, share: 0.16)
    let room = width - 2 * inset
    let is-long = height-of(body, size * 0.8, room * 0.6 - 2 * pad) > height - pad
    let wide = room * if not is-long { 0.4 } else if it.picture == none { 0.14 } else { 0.25 }
    put(inset, 0mm, art(it, wide, height, 0mm, scale, colour, save-ink))
    written(inset + wide, 0mm, room - wide, height)
    marks
  } else {
    let least-art = height * if it.picture != none or has-sides { 0.27 } else { 0.15 }
    let low = if body == none { 0mm } else {
      clamp(height-of(body, size * 0.82, width - 2 * pad) + 2 * pad, height * 0.42, height - least-art)
    }
    let (marks, inset) = sides(it, width, height - low, scale, save-ink)
    put(0mm, 0mm, art(it, width, height - low, inset, scale, colour, save-ink))
    marks
    written(0mm, height - low, width, low)
  }
}

#let card(it, bleed, save-ink) = {
  let (scale, margin) = proportions(it)
  let colour = colour-or(it.colour, buff)
  let frame = if save-ink { white } else { colour }
  ground(it, bleed, frame)
  let is-bare = it.picture == none and it.symbols == () and it.text == () and it.stats == ()
  let name = plain(it.label).trim()
  // A name that is a whole sentence goes in the panel instead, with the card's kind above.
  if is-bare and name != "" and name.clusters().len() <= 24 {
    (it.symbols, is-bare) = ((monogram(name),), false)
  }
  let (drawn, tall) = head(it, if is-bare { it.kind } else { it.label }, scale, margin, save-ink)
  let (y, width) = (margin + tall + 1.5mm * scale, it.width - 2 * margin)
  let height = it.height - y - margin - 1.8mm
  let low = if "foot" in it.marks { calc.max(7mm * scale, 4mm) } else { 0mm }
  let is-pale = lightness(colour) > 0.7
  let edge = if save-ink and not is-pale { 0.8mm + colour } else { 0.2mm + luma(60) }
  let tint = if it.colour == none { rgb("#8a7a55") } else { colour }
  let outline = (width: width, height: height, radius: 2mm * scale)
  put(margin, y, block(..outline, fill: white, clip: true, {
    panel(it, width, height - low, scale, tint, save-ink)
    if low > 0mm { put(0mm, height - low, foot(it, width, low, scale, save-ink)) }
  }))
  put(margin, y, rect(..outline, stroke: edge))
  set text(fill: ink-on(frame))
  drawn
  small-print(it, margin + 0.5mm, y + height + 0.5mm, width - 1mm)
}
