// The back of a card. It has no mark that could tell one card from another.

#import "fitting.typ": fit, name-size
#import "parts.typ": *

#let lattice(width, height, step, stroke) = {
  let count = calc.ceil((width + height) / 2 / step)
  curve(stroke: stroke, ..for n in range(-count, count + 1) {
    for way in (-1, 1) {
      let x = width / 2 + n * step
      (curve.move((x - way * height / 2, 0mm)), curve.line((x + way * height / 2, height)))
    }
  })
}

#let back(it, bleed, save-ink) = {
  let (scale, margin) = proportions(it)
  let colour = colour-or(it.colour, rgb("#8c2a33"))
  let fill = if save-ink { white } else { colour }
  ground(it, bleed, fill, picture: it.picture)
  let badge = calc.max(8mm * scale, 5mm)
  let owner = if it.seat != none { seat-badge(it.seat, badge, save-ink) }
  if it.picture != none {
    place(bottom + center, dy: -margin, owner)
    return
  }
  // The border is far from the edge, so that a back that is printed a little off does not show it.
  let edge = 1.4 * margin
  let (width, height) = (it.width - 2 * edge, it.height - 2 * edge)
  let line = if save-ink { deep(colour) } else { color.mix((ink-on(fill), 70%), (fill, 30%), space: rgb) }
  put(edge, edge, block(
    width: width, height: height, radius: 2mm * scale, stroke: 0.5mm * scale + line, clip: true,
    if not save-ink {
      put(0mm, 0mm, lattice(width, height, 5mm * scale, 0.2mm + color.mix((line, 30%), (fill, 70%), space: rgb)))
    },
  ))
  let (wide, tall) = (width * 0.8, calc.min(height * 0.8, calc.max(18mm * scale, 13mm) + if it.symbols == () { 0mm } else { 12mm * scale }))
  let (inner, unit) = (wide - 5mm * scale, (tall - 3mm * scale) / if it.symbols == () { 5 } else { 8 })
  place(center + horizon, block(
    width: wide, height: tall, radius: 2mm * scale, fill: white, stroke: if not save-ink { 0.3mm + deep(colour) },
    align(center + horizon, stack(
      if it.symbols != () { emblem(it.symbols, inner, 3 * unit, 2.6 * unit, deep(colour)) },
      fit(it.label, inner, if it.title == () { 5 } else { 3 } * unit, name-size(it.label, 17pt * scale, inner), least: 4.5pt, weight: "bold", fill: deep(colour)),
      fit(it.title, inner, 2 * unit, 10pt * scale, least: 3pt),
    )),
  ))
  place(bottom + center, dy: badge / 2 - edge - 0.6 * margin, owner)
}
