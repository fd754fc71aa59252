// What every document starts with:
//
//   #import "/typesetting/base.typ": data, setup
//   #show: setup
//
// A string from `data` is always shown as it is. Never `eval` one.

#let data = json("/data.json")
#let settings = json("/settings.json")

/// Tells Python of a fault, a page or a size. `Typeset.found` has them all.
#let report(kind, ..details) = [#metadata((kind: kind, ..details.named())) <finding>]

/// In Chinese, quotation marks and dashes come from the Chinese font, which makes them wide.
#let fonts = (
  if settings.region == none { settings.latin } else { (name: settings.latin, covers: "latin-in-cjk") },
  ..settings.fonts,
  settings.latin,
)

/// Typst does not say which characters it has no font for. It draws each as the first font's
/// box, so they are those that measure the same as a character that no font has, in two fonts.
#let lacking() = {
  let shape(character, ..fonts) = measure(
    text(font: fonts.pos(), top-edge: "bounds", bottom-edge: "bounds", character),
  )
  let boxes = (settings.latin, "DejaVu Sans Mono").map(font => (font, shape("\u{10FFFD}", font)))
  settings.characters.filter(each => boxes.all(((font, size)) => shape(each, font, ..settings.fonts) == size))
}

#let setup(body) = {
  set document(date: none)
  set text(font: fonts, lang: settings.lang, region: settings.region)
  context {
    let missing = lacking()
    if missing == () { return body }
    show regex("[" + missing.join() + "]"): it => report("character", character: it.text)
    body
  }
}

#let is-picture(name) = name in settings.outlines

/// One of the built-in pictures, or else the characters themselves, about `size` high.
#let symbol(name, size, fill) = if is-picture(name) {
  let path = "<path fill='" + fill.to-hex() + "' d='" + settings.outlines.at(name) + "'/>"
  let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'>" + path + "</svg>"
  box(image(bytes(svg), format: "svg", width: size, height: size))
} else {
  box(height: size, align(horizon, text(size: size, fill: fill, weight: "bold", name)))
}
