// A token of any outline, or the back of one: a few rows, one under the other.

#import "fitting.typ": fit, name-size, plain
#import "parts.typ": *

/// A token is held close, and has few words.
#let least = 4.5pt

/// Each row is its share of the height, and a function that draws it at a width and a height.
#let rows-of(it, colour, save-ink) = {
  let words(runs, size, place: it.place, ..style) = (width, height) => fit(
    runs, width, height, name-size(runs, calc.min(size, height), width), place: place, least: least, ..style,
  )
  let across = calc.min(it.width, it.height)
  let has-art = it.picture != none or it.symbols != ()
  let marks = it.marks
  let corner = marks.remove("corner", default: none)
  let others = (..marks.values(), ..it.stats).map(each => each.label + (" ",) + each.text)
  if it.key != () { others.insert(0, it.key) }
  let rows = ()
  if it.seat != none {
    let is-alone = not has-art and it.label == ()
    rows.push((if is-alone { 3 } else { 1.7 }, if it.seat.colour == it.colour {
      words((it.seat.letter,), across * 0.4, weight: "bold")
    } else {
      (width, height) => seat-badge(it.seat, calc.min(width, height), save-ink)
    }))
  }
  if it.picture != none {
    rows.push((4.5, (width, height) => image(it.picture.file, width: width, height: height, fit: "contain")))
  } else if has-art {
    rows.push((if corner == none { 4 } else { 2.5 }, (width, height) => emblem(it.symbols, width, height, across * 0.5, colour)))
  }
  if corner != none { rows.push((3.6, words(corner.text, across * 0.45, weight: "bold"))) }
  if it.label != () and not (has-art and it.seat != none and across < 19mm) {
    let is-alone = not has-art and corner == none
    let lines = clamp(plain(it.label).len() / 10, 1, 2.5)
    rows.push((1.8 * lines * if is-alone { 1.6 } else { 1 }, words(it.label, across * if is-alone { 0.24 } else { 0.16 }, weight: "bold")))
  }
  for runs in (it.text, others.join((" · ",)), it.note).filter(runs => runs not in (none, ())) {
    let place = if runs == it.text { it.text_source.place } else { it.place }
    rows.push((clamp(plain(runs).len() / 12, 1.6, 7), words(runs, across * 0.11, place: place)))
  }
  rows
}

/// A stick, such as a road, has room for one line.
#let stick(it) = {
  let said = (it.label, ..(..it.marks.values(), ..it.stats).map(each => each.label + (" ",) + each.text), it.text)
  if it.seat != none { said.insert(0, (it.seat.letter,)) }
  let (long, short) = (calc.max(it.width, it.height), calc.min(it.width, it.height))
  let line = stack(
    dir: ltr,
    fit(said.filter(runs => runs != ()).join((" ",), default: ()), long - 3.4mm, short - 1.2mm, short * 0.5, place: it.place, least: least, weight: "bold"),
    rotate(-90deg, reflow: true, version-mark(it, size: 3.5pt)),
  )
  place(center + horizon, rotate(if it.width > it.height { 0deg } else { -90deg }, reflow: true, line))
}

#let token(it, bleed, save-ink) = {
  let colour = colour-or(it.colour, buff)
  let fill = if save-ink { white } else { colour }
  let across = calc.min(it.width, it.height)
  let rim = clamp(across * 0.05, 0.6mm, 2mm)
  // A picture with no clear ground covers a back, which has nothing else to tell.
  let covers = it.is_back and it.picture != none and not it.picture.is_clear
  ground(it, bleed, fill, picture: if covers { it.picture })
  if covers { return }
  set text(fill: ink-on(fill))
  let is-stick = across < 11mm and calc.max(it.width, it.height) > 1.8 * across
  if save-ink and lightness(colour) < 0.7 {
    shape(it, -rim * 0.6, radius: rim, stroke: rim * 0.9 + colour)
  } else if not is-stick {
    shape(it, -rim, radius: rim, stroke: 0.15mm + color.mix(ink-on(fill), fill, space: rgb))
  }
  if is-stick {
    stick(it)
    return
  }
  let is-round = it.outline != "rectangle"
  let (inner, tall) = (it.width - 3 * rim, it.height - 3 * rim)
  if it.outline == "hexagon" { (inner, tall) = (across - 3 * rim, across - 3 * rim) }
  let height = if is-round { tall * 0.76 } else { tall - 1.4mm }
  // With no ink behind them, white men must still look paler than black ones.
  let saved = if it.colour != none and lightness(colour) > 0.7 { luma(165) } else { deep(colour) }
  let rows = rows-of(it, if save-ink { saved } else { ink-on(fill) }, save-ink)
  let (y, whole) = (-height / 2 - 0.4mm, rows.map(row => row.first()).sum(default: 1))
  if is-round and rows.len() == 1 { (y, height) = (-tall * 0.3, tall * 0.6) }
  for (share, draw) in rows {
    let high = height * share / whole
    // In a round token, a row is as wide as the circle is at its farther edge.
    let far = calc.max(calc.abs(y), calc.abs(y + high)) / (tall / 2)
    let wide = if is-round { inner * calc.sqrt(calc.max(1 - far * far, 0.1)) } else { inner }
    put((it.width - wide) / 2, it.height / 2 + y, block(width: wide, height: high, align(center + horizon, draw(wide, high))))
    y += high
  }
  place(center + top, dy: (it.height + tall) / 2 - if is-round { 1.5mm } else { 1.2mm }, version-mark(it, size: 3.5pt))
}
