// A face as its designer laid it out, in the game's `designs`.

#import "base.typ": fonts, report, settings
#import "fitting.typ": fit, readable, shown
#import "parts.typ": *

#let across = (left: left, centre: center, right: right)
#let down = (top: top, middle: horizon, bottom: bottom)

/// What touches an edge of the piece goes on into the bleed.
#let with-bleed(it, area, bleed, fill, body) = {
  let more(gap) = if gap < 0.1mm { bleed } else { 0mm }
  let (before, above) = (more(area.x), more(area.y))
  let (after, below) = (more(it.width - area.x - area.width), more(it.height - area.y - area.height))
  put(area.x - before, area.y - above, block(
    width: before + area.width + after, height: above + area.height + below,
    fill: fill, radius: area.radius, clip: true,
    put(before, above, block(width: area.width, height: area.height, body(calc.max(before, after, above, below)))),
  ))
}

#let designed-box(it, given, bleed, save-ink) = {
  let area = ("x", "y", "width", "height", "radius").map(key => (key, given.at(key) * 1mm)).to-dict()
  let fill = colour-or(given.fill, none)
  let colour = colour-or(given.colour, if fill == none { ink } else { ink-on(fill) })
  if save-ink { colour = deep(colour) }
  let (width, height) = (area.width, area.height)
  if calc.rem(given.rotate, 180) != 0 { (width, height) = (height, width) }
  let turned(body) = place(center + horizon, rotate(given.rotate * 1deg, reflow: true, block(width: width, height: height, body)))
  with-bleed(it, area, bleed, if not save-ink { fill }, beyond => turned({
    if given.symbols != () { emblem(given.symbols, width, height, height, colour) }
    if given.picture == none { return }
    if given.picture.is_clear { pictured(given.picture, width, height) } else if not save-ink { mirrored(given.picture, width, height, beyond) }
  }))
  if save-ink and fill != none and lightness(fill) < 0.7 {
    put(area.x, area.y, rect(width: area.width, height: area.height, radius: area.radius, stroke: 0.5mm + fill))
  }
  let font = fonts
  if given.font != none and lower(given.font) in settings.installed {
    font = (given.font, ..fonts)
  } else if given.font != none {
    report("font", place: given.font_source.place, font: given.font)
  }
  let pad = if fill == none { 0mm } else { calc.min(1mm + area.radius * 0.2, 0.12 * calc.min(width, height)) }
  put(area.x, area.y, block(width: area.width, height: area.height, turned(put(pad, pad, fit(
    given.text, width - 2 * pad, height - 2 * pad, given.font_size * 1pt,
    place: given.place, least: calc.min(given.font_size * 1pt, readable),
    at: across.at(given.align) + down.at(given.vertical),
    font: font, fill: colour,
    weight: if given.bold { "bold" } else { "regular" }, style: if given.italic { "italic" } else { "normal" },
  )))))
}

#let designed(it, bleed, save-ink) = {
  let (colour, picture) = (colour-or(it.design.colour, white), it.design.background)
  if save-ink { ground(it, bleed, white) } else { ground(it, bleed, colour, picture: picture) }
  if save-ink and lightness(colour) < 0.7 { shape(it, -1.2mm, radius: 2mm, stroke: 0.6mm + colour) }
  for given in it.design.boxes { designed-box(it, given, bleed, save-ink) }
  // What tells copies and versions apart is printed on any design, on white so that it shows.
  let notes = (
    if it.seat != none { text(size: 6pt, weight: "bold", it.seat.letter) },
    if it.note != () { text(size: 5pt, shown(it.note)) },
    version-mark(it),
  )
  let tag = box(fill: white, radius: 0.5mm, inset: (x: 0.5mm, y: 0.1mm), notes.filter(each => each != none).join[ ])
  if it.outline == "rectangle" {
    place(bottom + right, dx: -2.5mm, dy: -1.8mm, tag)
  } else {
    place(bottom + center, dy: -0.08 * it.height, tag)
  }
}
