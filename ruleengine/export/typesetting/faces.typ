// Draws one side of a component.

#import "backs.typ": back
#import "base.typ": settings
#import "cards.typ": card
#import "designs.typ": designed
#import "drawing.typ": drawing
#import "fitting.typ": shown
#import "parts.typ": ink, put, version-mark
#import "playing_cards.typ": playing-card
#import "tokens.typ": token

/// A board or a tile.
#let drawn(it, bleed, save-ink) = {
  put(-bleed, -bleed, drawing(it.drawing, bleed: bleed, save-ink: save-ink, blame: it.place))
  if it.version == "" { return }
  let tag = box(fill: white, radius: 0.4mm, inset: (x: 0.3mm), {
    if it.note != () { text(size: 4pt, shown(it.note) + " ") }
    version-mark(it, size: 3.5pt)
  })
  if it.outline == "rectangle" {
    place(bottom + right, dx: -1.5mm, dy: -1.5mm, tag)
  } else {
    place(bottom + center, dy: -0.15 * it.height, tag)
  }
}

#let styles = (back: back, card: card, designed: designed, drawn: drawn, playing: playing-card, token: token)

/// `it` comes from `face_data`. The result is a block of its size plus `bleed` on every side.
#let face(it, bleed: 0mm, save-ink: false) = {
  let it = (..it, width: it.width * 1mm, height: it.height * 1mm)
  // A picture with a clear ground is usually a sign that the game needs, and takes little ink.
  let picture = it.at("picture", default: none)
  if save-ink and picture != none and (it.style == "back" or not picture.is_clear) { it.picture = none }
  // Chinese characters are as high as the line, so this is what all fitting measures.
  set text(size: 10pt, fill: ink, weight: "regular", top-edge: 0.83em, bottom-edge: -0.19em)
  set text(hyphenate: false, overhang: false, ligatures: false)
  set par(leading: if settings.region == none { 0.14em } else { 0.3em }, spacing: 0pt, justify: false)
  set block(spacing: 0pt, breakable: false)
  set align(top + left)
  block(
    width: it.width + 2 * bleed, height: it.height + 2 * bleed, inset: bleed, clip: true,
    radius: if it.outline == "circle" { 50% } else { 0mm },
    block(width: it.width, height: it.height, context styles.at(it.style)(it, bleed, save-ink)),
  )
}
