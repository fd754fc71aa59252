// The first page. `cover.py` gives its words.

#import "/typesetting/base.typ": data
#import "book.typ": accent, blocks, bookmark, breakable, grey, prose, ruled

#let pages(first, last) = context {
  let (from, to) = (first, last).map(name => locate(label(name)).page())
  link(label(first), if from == to [#from] else [#from–#to])
}

#let ruler = box(width: 100mm, height: 6.5mm, {
  place(line(length: 100mm, stroke: 0.5pt))
  for at in range(101) {
    let length = if calc.rem(at, 10) == 0 { 3mm } else if calc.rem(at, 5) == 0 { 2mm } else { 1.2mm }
    place(dx: at * 1mm, line(angle: 90deg, length: length, stroke: 0.3pt))
  }
  for at in range(0, 101, step: 10) {
    place(dx: at * 1mm - 5mm, dy: 4mm, box(width: 10mm, align(center, text(size: 7pt, str(at)))))
  }
})

#let cover(it) = prose(10.5pt, {
  let title(words) = heading(level: 2, bookmarked: false, words)
  bookmark(it.contents)
  block(below: 1.2em, text(size: 2.8em, weight: "bold", fill: accent, breakable(data.title)))
  text(size: 1.2em, fill: grey, it.subtitle)

  let rows = it.rows.map(row => (
    ..row.cells.map(breakable),
    pages("sheet-" + str(row.first), "sheet-end-" + str(row.last)),
  ))
  if data.book != () { rows.insert(0, (it.rulebook, [], [], pages("rules", "rules-end"))) }
  if rows != () {
    title(it.contents)
    ruled(it.headings, rows.flatten(), columns: (2fr, 1fr, 1fr, auto), align: (left, left, left, right))
  }
  if it.stand_ins != none {
    title(it.stand_ins.title)
    blocks(it.stand_ins.blocks)
  }
  for each in it.lists {
    title(each.title)
    list(..each.items.map(breakable))
  }
  block(breakable: false, above: 1.6em, stack(spacing: 0.8em, it.ruler, ruler))
})
