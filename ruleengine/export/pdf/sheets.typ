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

#let lines(all, stroke) = for (x1, y1, x2, y2) in all {
  place(line(start: (x1 * 1mm, y1 * 1mm), end: (x2 * 1mm, y2 * 1mm), stroke: stroke))
}

/// Under the pieces or up the left edge, if either has room beyond the cut marks.
#let caption(words, used, page: none) = context {
  set text(size: 7pt, fill: grey)
  let (x, y, _, height) = used
  let (margin, high, needed) = (data.margin * 1mm, 2.6mm, 6.8mm)
  let (right, bottom) = (data.paper.width * 1mm - margin, data.paper.height * 1mm - margin)
  let length = right - margin - 20mm
  let number = str(if page == none { here().page() } else { page })
  let strip = context {
    let shrink = calc.min(1, (length - 12mm) / measure(words).width)
    box(width: length, height: high, align(horizon, [#text(size: shrink * 1em, words) #h(1fr) #number]))
  }
  if (y + height) * 1mm + needed <= bottom {
    place(dx: margin + 10mm, dy: bottom - high, strip)
  } else if x * 1mm - needed >= margin {
    place(dx: margin, dy: (margin + bottom - length) / 2, rotate(-90deg, reflow: true, strip))
  }
}

#let front(sheet) = if "board" in sheet { board-sheet(sheet.board) } else {
  pieces(sheet.front, "front")
  lines(sheet.marks, 0.3pt)
  lines(sheet.partings, (thickness: 0.3pt, paint: grey, dash: "dashed"))
  caption(sheet.caption, sheet.used, page: sheet.at("page", default: none))
}

#let blank = place(bottom + center, dy: -data.margin * 1mm - 1mm, text(size: 7pt, fill: grey, data.blank))

#let back(sheet) = if sheet.back == () { blank } else { pieces(sheet.back, "back") }
