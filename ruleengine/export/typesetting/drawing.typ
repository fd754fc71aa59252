// Prints a board or a tile from the marks that `boards/canvas.py` makes. They are in millimetres.

#import "base.typ": report, symbol

#let least = 4.5pt

/// A mark has two of each colour, and the second is for saving ink.
#let chosen(colours, save-ink) = colours.at(if save-ink { 1 } else { 0 })

/// Paths hold only numbers and `#rrggbb`, never a game's text.
#let shapes(paths, width, height, save-ink) = {
  let elements = paths.map(mark => (
    "<path d='", mark.path,
    "' fill='", chosen(mark.fill, save-ink),
    "' stroke='", chosen(mark.stroke, save-ink),
    "' stroke-width='", str(mark.width),
    "' stroke-linecap='", mark.cap, "'/>",
  ).join())
  let svg = (
    "<svg xmlns='http://www.w3.org/2000/svg' stroke-linejoin='round' viewBox='0 0 ",
    str(width), " ", str(height), "'>", ..elements, "</svg>",
  ).join()
  image(bytes(svg), format: "svg", width: width * 1mm, height: height * 1mm, fit: "stretch")
}

/// The largest size, up to the mark's own, at which it fits, with its width and height then.
#let fitted(mark, styled) = {
  let (width, height) = mark.room.map(side => side * 1mm)
  let size = mark.size * 1mm
  let whole = measure(styled(size, mark.text))
  let share = calc.min(1, width / calc.max(whole.width, 0.1pt), height / calc.max(whole.height, 0.1pt))
  if share < 0.9 {
    let words = mark.text.split(regex("[\\s\\p{Han}\\p{Hiragana}\\p{Katakana}]"))
    let widest = calc.max(size, ..words.map(word => measure(styled(size, word)).width))
    let wrapped = calc.min(1, width / widest)
    while wrapped > 1.1 * share {
      let block = measure(styled(size * wrapped, mark.text), width: width)
      if block.height <= height { return (size * wrapped, width, block.height) }
      wrapped *= 0.93
    }
  }
  (size * share, whole.width * share + 0.5pt, whole.height * share)
}

#let centred(mark, body) = {
  let (x, y) = mark.at
  place(dx: x * 1mm, dy: y * 1mm, box(width: 0pt, height: 0pt, place(center + horizon, body)))
}

#let words(mark, save-ink, blame) = {
  let styled(size, string) = text(
    size: size,
    weight: if mark.bold { "bold" } else { "regular" },
    fill: rgb(chosen(mark.colour, save-ink)),
    string,
  )
  let (size, width, height) = fitted(mark, styled)
  if size < least {
    let start = mark.text.clusters().slice(0, count: calc.min(30, mark.text.clusters().len()))
    report("small", place: blame, start: start.join().replace("\n", " "), size: size.pt(), least: least.pt())
  }
  let back = if mark.backed { white.transparentize(8%) }
  let body = block(width: width, height: height, fill: back, outset: 0.12 * size, radius: 0.2 * size, {
    align(center + horizon, styled(size, mark.text))
  })
  centred(mark, rotate(mark.angle * 1deg, body))
}

/// A block of the drawing's size plus `bleed` on every side. `blame` is its face's `place`.
#let drawing(data, bleed: 0mm, save-ink: false, blame: none) = context {
  set text(top-edge: 0.8em, bottom-edge: -0.16em, hyphenate: false, overhang: false)
  set par(leading: 0.15em, justify: false)
  set align(top + left)
  let (width, height) = (data.width * 1mm, data.height * 1mm)
  let ground = shapes(data.marks.filter(mark => "path" in mark), data.width, data.height, save-ink)
  block(width: width + 2 * bleed, height: height + 2 * bleed, breakable: false, {
    // A larger copy underneath carries the roads and the areas on into the bleed.
    if bleed > 0mm {
      place(scale(x: (1 + 2 * bleed / width) * 100%, y: (1 + 2 * bleed / height) * 100%, origin: top + left, ground))
    }
    place(dx: bleed, dy: bleed, block(width: width, height: height, {
      place(ground)
      for mark in data.marks {
        if "text" in mark {
          words(mark, save-ink, blame)
        } else if "symbol" in mark {
          let size = mark.size * 1mm
          let body = symbol(mark.symbol, size, rgb(chosen(mark.colour, save-ink)))
          let across = measure(body).width
          let share = calc.min(1, 1.2 * size / calc.max(across, 0.1pt))
          centred(mark, scale(share * 100%, box(width: across + 0.1pt, body)))
        }
      }
    }))
  })
}
