// Prints a board or a tile from the marks that `boards/canvas.py` makes. They are in millimetres.

#import "base.typ": symbol
#import "fitting.typ": fit, plain, shown

#let least = 5pt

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

#let centred(mark, body) = {
  let (x, y) = mark.at
  place(dx: x * 1mm, dy: y * 1mm, box(width: 0pt, height: 0pt, place(center + horizon, body)))
}

/// A run of text, or an icon, on white.
#let backed(run) = if type(run) == str {
  highlight(fill: white, extent: 0.15em, radius: 0.2em, top-edge: 0.9em, bottom-edge: -0.26em, run)
} else {
  box(fill: white, outset: 0.1em, radius: 0.2em, shown((run,)))
}

#let words(mark, save-ink, blame) = {
  let body = if mark.backed { mark.text.map(backed).join() } else { shown(mark.text) }
  let (width, height) = mark.room
  let fitting = fit(
    body, width * 1mm, height * 1mm, mark.size * 1mm,
    words: plain(mark.text), place: blame, least: least,
    weight: if mark.bold { "bold" } else { "regular" },
    fill: rgb(chosen(mark.colour, save-ink)),
  )
  centred(mark, rotate(mark.angle * 1deg, fitting))
}

#let emblem(mark, save-ink) = {
  let size = mark.size * 1mm
  let body = symbol(mark.symbol, size, rgb(chosen(mark.colour, save-ink)))
  let across = measure(body).width + 0.1pt
  centred(mark, scale(calc.min(1, 1.2 * size / across) * 100%, box(width: across, body)))
}

/// Typst cannot clip to a polygon, but it can fill one.
#let picture(mark) = {
  let (x, y, to-x, to-y) = mark.box.map(side => side * 1mm)
  let (width, height) = (to-x - x, to-y - y)
  let body = image(mark.picture.file, width: width, height: height, fit: mark.fit)
  if mark.corners.len() != 4 {
    let corners = mark.corners.map(((a, b)) => (a * 1mm - x, b * 1mm - y))
    body = polygon(fill: tiling(size: (width, height), body), ..corners)
  }
  place(dx: x, dy: y, body)
}

/// Shapes and pictures, in their order. Each run of shapes is one image.
#let ground(data, save-ink) = block(width: data.width * 1mm, height: data.height * 1mm, {
  let paths = ()
  for mark in (..data.marks, none) {
    if mark != none and "path" in mark {
      paths.push(mark)
    } else if mark == none or ("picture" in mark and not save-ink) {
      if paths != () { place(shapes(paths, data.width, data.height, save-ink)) }
      paths = ()
      if mark != none { picture(mark) }
    }
  }
})

/// A block of the drawing's size plus `bleed` on every side. `blame` is its face's `place`.
#let drawing(data, bleed: 0mm, save-ink: false, blame: none) = context {
  set text(top-edge: 0.8em, bottom-edge: -0.16em, hyphenate: false, overhang: false)
  set par(leading: 0.15em, justify: false)
  set align(top + left)
  let (width, height) = (data.width * 1mm, data.height * 1mm)
  let under = ground(data, save-ink)
  block(width: width + 2 * bleed, height: height + 2 * bleed, breakable: false, {
    // A larger copy underneath carries the roads and the areas on into the bleed.
    if bleed > 0mm {
      let (x, y) = (width, height).map(side => (1 + 2 * bleed / side) * 100%)
      place(scale(x: x, y: y, origin: top + left, under))
    }
    place(dx: bleed, dy: bleed, block(width: width, height: height, {
      place(under)
      for mark in data.marks {
        if "text" in mark { words(mark, save-ink, blame) }
        if "symbol" in mark { emblem(mark, save-ink) }
      }
    }))
  })
}
