// One sheet of a board that takes several. `large_boards.py` gives its data.

#import "/typesetting/base.typ": data
#import "/typesetting/drawing.typ": drawing

/// It covers all but a little of the repeated picture, which hides a join that is not exact.
#let strip(length, overlap, words) = block(width: length, height: overlap, {
  place(dy: 2.5mm, block(
    width: length,
    height: overlap - 2.5mm + 0.2mm,
    fill: luma(244),
    align(center + horizon, text(size: 8pt, fill: luma(70), words)),
  ))
  place(line(length: length, stroke: (thickness: 0.5pt, dash: "dashed")))
})

/// A solid line and its neighbour's dashed one mark the same place on the board.
#let part(it) = {
  let (column, row, left: x, top: y, size) = it.part
  let (width, height, overlap) = (size.width * 1mm, size.height * 1mm, it.overlap * 1mm)
  block(width: width, height: height, {
    place(block(width: width, height: height, clip: true, {
      let whole = drawing(it.drawing, save-ink: data.save_ink, blame: it.place)
      place(top + left, dx: -x * 1mm, dy: -y * 1mm, whole)
    }))
    if it.below != none { place(dy: height - overlap, strip(width, overlap, it.below)) }
    if it.right != none {
      place(dx: width - overlap, rotate(-90deg, reflow: true, strip(height, overlap, it.right)))
    }
    if column > 0 { place(line(angle: 90deg, length: height, stroke: 0.5pt)) }
    if row > 0 { place(line(length: width, stroke: 0.5pt)) }
  })
}

/// Where this part lies among the others, which are numbered if there is room.
#let plan(it, turn) = {
  let (columns, rows, is_turned) = it.split
  let (across, down) = (it.part.size.width, it.part.size.height)
  let (wide, tall) = (columns * across, rows * down)
  if is_turned { (wide, tall) = (tall, wide) }
  let factor = calc.min(40mm / wide, (it.foot - 2.5) * 1mm / tall)
  let side = calc.min(across, down) * factor
  let own = it.part.row * columns + it.part.column
  rotate(turn, reflow: true, grid(
    columns: (across * factor,) * columns,
    rows: down * factor,
    stroke: 0.3pt,
    align: center + horizon,
    ..range(columns * rows).map(at => grid.cell(
      fill: if at == own { luma(170) },
      if side > 2.2mm { text(size: calc.min(7pt, 0.8 * side), str(at + 1)) },
    )),
  ))
}

#let board-sheet(it) = context {
  set align(top + left)
  let turn = if it.split.is_turned { 90deg } else { 0deg }
  let (margin, foot) = (data.margin * 1mm, it.foot * 1mm)
  let room = (width: data.paper.width * 1mm - 2 * margin, height: data.paper.height * 1mm - 2 * margin)
  let above = block(width: room.width, height: room.height - foot, {
    place(center + horizon, rotate(turn, reflow: true, align(top + left, part(it))))
  })
  let title = text(size: 9pt, weight: "bold")[#here().page() · #it.title]
  let length = measure(title).width + 1pt
  let share = calc.min(1, (room.width - 45mm) / length)
  place(dx: margin, dy: margin, above)
  place(dx: margin, dy: margin + room.height - foot + 2mm, block(width: room.width, grid(
    columns: (auto, 1fr),
    column-gutter: 3mm,
    plan(it, turn),
    stack(
      spacing: 1.3mm,
      scale(share * 100%, reflow: true, box(width: length, title)),
      par(leading: 0.35em, text(size: 7pt, fill: luma(70), it.advice)),
    ),
  )))
}
