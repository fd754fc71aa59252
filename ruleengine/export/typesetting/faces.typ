// Draws one side of a component.

/// `it` comes from `face_data`. The result is a block of its size plus `bleed` on every side.
#let face(it, bleed: 0mm, save-ink: false) = block(
  width: it.width * 1mm + 2 * bleed,
  height: it.height * 1mm + 2 * bleed,
  inset: bleed + 2mm,
  fill: luma(235),
  align(center + horizon, [*#it.label* \ #it.text]),
)
