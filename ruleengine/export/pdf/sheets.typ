// The sheets that are cut up. `imposition.py` has decided where everything goes.

#import "/typesetting/base.typ": data
#import "/typesetting/faces.typ": face
#import "book.typ": aid, grey
#import "large_boards.typ": board-sheet

#let drawn(index, side) = {
  let it = data.cutouts.at(index)
  if it.front == none {
    aid(it.size.width * 1mm, it.size.height * 1mm)
  } else {
    face(it.at(side), bleed: it.bleed * 1mm, save-ink: data.save_ink)
  }
}

#let pieces(placed, side) = for (index, (x, y, width, height), turn) in placed {
  let (size, bleed) = data.cutouts.at(index)
  let whole = (width: (size.width + 2 * bleed) * 1mm, height: (size.height + 2 * bleed) * 1mm)
  let body = rotate(turn * 1deg, reflow: true, block(..whole, drawn(index, side)))
  place(dx: (x - bleed) * 1mm, dy: (y - bleed) * 1mm, body)
}

#let marks(lines) = for (x1, y1, x2, y2) in lines {
  place(line(start: (x1 * 1mm, y1 * 1mm), end: (x2 * 1mm, y2 * 1mm), stroke: 0.3pt))
}

/// Under the pieces or up the left edge, if either has room beyond the cut marks.
#let caption(words, used) = context {
  let (x, y, _, height) = used
  let (margin, needed) = (data.margin * 1mm, 6.8mm)
  let (width, bottom) = (data.paper.width * 1mm, data.paper.height * 1mm)
  let line = text(size: 7pt, fill: grey, [#here().page() · #words])
  let shrink = calc.min(1, (width - 2 * margin) / measure(line).width)
  line = box(width: width - 2 * margin, height: 2.6mm, align(center + horizon, scale(shrink * 100%, reflow: true, box(width: measure(line).width + 1pt, line))))
  if (y + height) * 1mm + needed <= bottom - margin {
    place(dx: margin, dy: bottom - margin - 2.6mm, line)
  } else if x * 1mm - needed >= margin {
    place(dx: margin, dy: (bottom - width) / 2 + margin, rotate(-90deg, reflow: true, line))
  }
}

#let front(sheet) = if "board" in sheet { board-sheet(sheet.board) } else {
  pieces(sheet.front, "front")
  marks(sheet.marks)
  caption(sheet.caption, sheet.used)
}

#let blank = place(bottom + center, dy: -data.margin * 1mm - 1mm, text(size: 7pt, fill: grey, data.blank))

#let back(sheet) = if sheet.back == () { blank } else { pieces(sheet.back, "back") }
