// A card that is known by an index in its corners, so that it can be read in a fanned hand.

#import "base.typ": is-picture, symbol
#import "fitting.typ": fit
#import "parts.typ": *

/// Where the pips of each number go, from 0 to 1 across and down.
#let pips = {
  let pairs(..rows) = rows.pos().map(y => ((0, y), (1, y))).sum()
  let middle(..rows) = rows.pos().map(y => (0.5, y))
  (
    "2": middle(0, 1),
    "3": middle(0, 0.5, 1),
    "4": pairs(0, 1),
    "5": pairs(0, 1) + middle(0.5),
    "6": pairs(0, 0.5, 1),
    "7": pairs(0, 0.5, 1) + middle(0.25),
    "8": pairs(0, 0.5, 1) + middle(0.25, 0.75),
    "9": pairs(0, 1 / 3, 2 / 3, 1) + middle(0.5),
    "10": pairs(0, 1 / 3, 2 / 3, 1) + middle(1 / 6, 5 / 6),
  )
}

#let centre(it, rank, suits, width, height, scale, colour, save-ink) = {
  if it.picture != none {
    return block(radius: 2mm * scale, clip: true, pictured(it.picture, width, height))
  }
  if it.symbols.len() == 2 and suits.len() == 1 and rank.first() in pips {
    let size = calc.min(width / 3, height / 4.6) * if save-ink { 0.85 } else { 1 }
    return for (x, y) in pips.at(rank.first()) {
      let pip = rotate(if y > 0.5 { 180deg } else { 0deg }, symbol(suits.first(), size, deep(colour)))
      put(x * (width - size), y * (height - size), pip)
    }
  }
  let (inner, share) = (width - 4mm * scale, if rank == () or suits == () { 0.8 } else { 0.4 })
  let large = if save-ink { 0.6 } else { 1 } * scale
  block(
    width: width, height: height, radius: 2mm * scale,
    fill: if not save-ink { colour.lighten(88%) }, stroke: 0.6mm * scale + colour,
    align(center + horizon, stack(
      fit(rank, inner, height * share, 64pt * large, place: it.place, weight: "bold", fill: deep(colour)),
      if suits != () { emblem(suits, inner, height * share, 20mm * large, deep(colour)) },
    )),
  )
}

#let playing-card(it, bleed, save-ink) = {
  let (scale, margin) = proportions(it)
  let colour = colour-or(it.colour, ink)
  let (rank, suits) = (it.label, it.symbols)
  if it.symbols.len() > 1 {
    let at = it.symbols.position(name => not is-picture(name))
    rank = if at == none { () } else { (suits.remove(at),) }
  }
  ground(it, bleed, white)
  let wide = 9mm * scale
  let index = stack(
    spacing: 0.5mm * scale,
    fit(rank, wide, wide, 24pt * scale, place: it.place, weight: "bold", fill: deep(colour)),
    ..suits.map(name => emblem((name,), wide, 0.7 * wide, wide, deep(colour))),
  )
  put(margin - 0.5mm, margin, index)
  place(bottom + right, dx: 0.5mm - margin, dy: -margin, rotate(180deg, index))
  let (x, y) = (margin + wide + 1mm * scale, margin + calc.max(9mm * scale, 6mm))
  let (width, height) = (it.width - 2 * x, it.height - 2 * y)
  put(x, y, block(width: width, height: height, centre(it, rank, suits, width, height, scale, colour, save-ink)))
  if "corner" in it.marks {
    let (mark, tall) = (it.marks.corner, y - margin - 0.5mm)
    let wide = mark-width(mark, tall, 14pt * scale, width)
    let value = labelled(it, mark, wide - 0.18 * tall, 0.9 * tall, 14pt * scale)
    let colour = colour-or(mark.colour, white)
    put(it.width - margin - wide, margin, plate(wide, tall, colour, save-ink, radius: 0.28 * tall, value))
  }
  if it.seat != none {
    put(margin, it.height - margin - 0.8 * wide, seat-badge(it.seat, 0.8 * wide, save-ink))
  }
  let caption = if it.symbols.len() > 1 { it.label } else { it.kind }
  for each in (it.marks.at("foot", default: none), ..it.stats).filter(each => each != none) {
    caption += (" · ",) + each.label + (" ",) + each.text
  }
  put(x, y + height + 0.5mm, fit(caption, width, y - margin - 2.3mm, 8pt * scale, place: it.place, least: 5pt))
  small-print(it, x, it.height - margin - 1.6mm, width)
}
