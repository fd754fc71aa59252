// What the designs of cards, tokens and backs share: colours, grounds, pictures and badges.

#import "base.typ": is-picture, symbol
#import "fitting.typ": fit

#let ink = rgb("#14110c")
#let buff = rgb("#e9e1c9")

#let lightness(colour) = {
  let (red, green, blue) = color.linear-rgb(colour).components(alpha: false)
  (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 100%
}

/// What can be read on this colour.
#let ink-on(colour) = if lightness(colour) > 0.2 { ink } else { white }

/// The colour, darkened if it could not be read on white.
#let deep(colour) = {
  let light = lightness(colour)
  if light > 0.7 { luma(70) } else if light > 0.45 { colour.darken(28%) } else if light > 0.2 { colour.darken(12%) } else { colour }
}

#let colour-or(written, usual) = if written == none { usual } else { rgb(written) }

#let clamp(value, least, most) = calc.min(calc.max(value, least), most)

#let put(x, y, body) = place(top + left, dx: x, dy: y, body)

/// The piece's outline, `grown` on every side, placed round the piece.
#let shape(it, grown, radius: 0mm, ..paint) = {
  let (width, height) = (it.width + 2 * grown, it.height + 2 * grown)
  let figure = if it.outline == "circle" {
    ellipse(width: width, height: height, ..paint)
  } else if it.outline == "hexagon" {
    // Its points move further than its sides do.
    let is-flat = it.width > it.height
    let long = calc.max(it.width, it.height) + 2 * grown / calc.cos(30deg)
    let short = calc.min(width, height)
    let corners = ((0, 0.5), (0.25, 0), (0.75, 0), (1, 0.5), (0.75, 1), (0.25, 1))
    (width, height) = if is-flat { (long, short) } else { (short, long) }
    polygon(..paint, ..corners.map(((a, b)) => if is-flat { (a * long, b * short) } else { (b * short, a * long) }))
  } else {
    rect(width: width, height: height, radius: radius, ..paint)
  }
  put((it.width - width) / 2, (it.height - height) / 2, figure)
}

/// A picture that is partly clear is shown whole. Any other fills the space, and is cropped.
#let pictured(picture, width, height) = image(
  picture.file, width: width, height: height, fit: if picture.is_clear { "contain" } else { "cover" },
)

/// The picture with its mirror images round it, so that bleed neither moves nor enlarges it.
#let mirrored(picture, width, height, bleed) = {
  let one = image(picture.file, width: width, height: height, fit: "cover")
  let steps = if bleed > 0mm { (-1, 1, 0) } else { (0,) }
  // The copies overlap a little, or a viewer would show a seam.
  for x in steps {
    for y in steps {
      let flipped = scale(x: if x == 0 { 100% } else { -100% }, y: if y == 0 { 100% } else { -100% }, one)
      put(x * (width - 0.3mm), y * (height - 0.3mm), box(width: width, height: height, flipped))
    }
  }
}

/// Covers the piece and its bleed with a colour, and then with a picture if there is one.
#let ground(it, bleed, colour, picture: none) = {
  shape(it, bleed, fill: colour)
  if picture == none { return }
  if it.outline != "hexagon" {
    mirrored(picture, it.width, it.height, bleed)
    return
  }
  // Typst cannot clip to a polygon, but it can fill one.
  let (width, height) = (it.width + 2.4 * bleed, it.height + 2.4 * bleed)
  let cover = image(picture.file, width: width, height: height, fit: "cover")
  shape(it, bleed, fill: tiling(size: (width, height), cover))
}

/// Symbols side by side, as large as the space and `largest` allow.
#let emblem(symbols, width, height, largest, fill) = {
  let across = symbols.map(name => if is-picture(name) { 1 } else { 1.1 * name.clusters().len() }).sum()
  let size = calc.min(largest, height, width / (across + 0.15 * (symbols.len() - 1)))
  let row = stack(dir: ltr, spacing: 0.15 * size, ..symbols.map(name => symbol(name, size, fill)))
  block(width: width, height: height, align(center + horizon, row))
}

/// A plate in a colour. To save ink, it is white with an edge in that colour.
#let plate(width, height, colour, save-ink, radius: 50%, body) = {
  let is-hollow = save-ink and lightness(colour) < 0.7
  set text(fill: if save-ink { ink } else { ink-on(colour) })
  block(
    width: width, height: height, radius: radius,
    fill: if save-ink { white } else { colour },
    stroke: if is-hollow { 0.5mm + colour } else { 0.2mm + luma(60) },
    align(center + horizon, body),
  )
}

/// The owner's letter, for those who cannot tell the colours apart.
#let seat-badge(seat, size, save-ink) = plate(
  size, size, rgb(seat.colour), save-ink, text(size: size * 0.72, weight: "bold", seat.letter),
)

/// A mark's value over its label, if it has one.
#let labelled(it, mark, width, height, size) = {
  let small = if mark.label == () { 0mm } else { calc.max(height * 0.27, 1.8mm) }
  stack(
    fit(mark.text, width, height - small, size, place: it.place, weight: "bold"),
    fit(mark.label, width, small, size * 0.36, place: it.place, least: 4.5pt),
  )
}

/// How wide a plate of that height must be for a mark, up to `most`.
#let mark-width(mark, height, size, most) = {
  let wide(runs, size) = runs.map(run => if type(run) == str { measure(text(size: size, weight: "bold", run)).width } else { size }).sum(default: 0mm)
  calc.min(most, calc.max(height, wide(mark.text, size) + 0.3 * height, wide(mark.label, calc.max(size * 0.36, 4.5pt)) + 0.3 * height))
}

#let version-size = 4.5pt
#let version-mark(it, size: version-size) = text(font: "DejaVu Sans Mono", size: size, it.version)

/// The line along a card's foot: its note, and its version mark at the right.
#let small-print(it, x, y, width) = {
  put(x, y, fit(it.note, width - 6mm, 2mm, 5.5pt, place: it.place, least: 4pt, at: left + horizon))
  put(x, y, block(width: width, height: 2mm, align(right + horizon, version-mark(it))))
}

/// How much larger than a poker card's its parts are drawn, and the margin that a cut may eat.
#let proportions(it) = {
  let scale = calc.min(calc.min(it.width, it.height) / 63mm, calc.max(it.width, it.height) / 76mm)
  (scale, clamp(3.5mm * scale, 2mm, 5mm))
}
