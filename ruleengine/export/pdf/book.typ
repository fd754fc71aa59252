// Draws the tree of `rulebook/model.py`, as a book and as a player aid.

#import "/typesetting/base.typ": data, settings
#import "/typesetting/fitting.typ": shown

#let accent = if data.save_ink { black } else { rgb("#23476b") }
#let tint = if data.save_ink { none } else { rgb("#eef3f8") }
#let grey = luma(90)
#let hairline = 0.4pt + luma(150)

#let longest-word = 24
#let wide = "\\p{Han}\\p{Hiragana}\\p{Katakana}\u{3000}-\u{303f}\u{ff00}-\u{ffef}"
#let word = regex("[^\\s" + wide + "]{1," + str(longest-word) + "}")
#let too-long = regex("[^\\s" + wide + "]{" + str(longest-word + 1) + ",}")

/// Text in which even a very long word can be broken, so that it stays on the page.
#let breakable(words) = words.replace(too-long, found => found.text.clusters().join("\u{200b}"))

#let anchor(id) = label("section-" + id)

#let run(it) = {
  let body = if "parts" in it { shown(it.parts) } else { breakable(it.text) }
  if it.at("bold", default: false) { body = strong(body) }
  if it.at("italic", default: false) { body = emph(body) }
  let target = it.at("link", default: "")
  if target.starts-with("#") {
    context {
      let found = query(anchor(target.slice(1)))
      if found == () { body } else { link(found.first().location(), text(fill: accent, body)) }
    }
  } else if target != "" and target.len() < 8000 {
    // Typst refuses a longer address.
    link(target, underline(text(fill: accent, body)))
  } else { [#body] }
}

#let runs(line) = line.map(run).sum(default: [])

#let words-of(line) = line.map(each => each.text).sum(default: "")

/// The few that may be the widest. Measuring all of a long table would take too much memory.
#let longest(items, text-of) = {
  let sorted = items.sorted(key: item => -text-of(item).len())
  sorted.slice(0, calc.min(12, sorted.len()))
}

/// Shares `room` among columns so that few of them wrap: each gets its longest word, and a share of
/// the rest by how much text it has. Gives the widths, and how much to shrink the text if the words
/// do not fit.
#let column-widths(columns, room, padding) = {
  let widest(items) = measure(stack(..items)).width + padding + 0.1pt
  let most = columns.map(cells => widest((
    strong(runs(cells.first())),
    ..longest(cells, words-of).map(runs),
  )))
  if most.sum() <= room {
    let gain = calc.min(2 * padding, (room - most.sum()) / most.len())
    return (most.map(each => each + gain), 1)
  }
  let least = columns
    .zip(most)
    .map(((cells, most)) => {
      let words = cells.map(words-of).join(" ").matches(word).map(found => found.text)
      let words = longest(words, each => each)
      calc.min(most, calc.max(widest(words.map(strong)), 4 * text.size + padding))
    })
  let shrink = room / least.sum()
  if shrink <= 1 { return (least.map(each => each * shrink), shrink) }
  let (widths, spare) = (least, room - least.sum())
  let amounts = columns.map(cells => cells.map(cell => words-of(cell).len()).sum() + 1)
  let unserved = amounts.sum()
  // A column that needs less than its share goes first, and leaves the difference to the others.
  for at in range(columns.len()).sorted(key: at => (most.at(at) - least.at(at)) / amounts.at(at)) {
    let extra = calc.min(most.at(at) - least.at(at), spare * amounts.at(at) / unserved)
    widths.at(at) += extra
    spare -= extra
    unserved -= amounts.at(at)
  }
  (widths, 1)
}

#let ruled(headings, cells, ..options) = table(
  stroke: (_, row) => (bottom: if row == 0 { 0.7pt + accent } else { hairline }),
  fill: (_, row) => if row == 0 { tint },
  inset: (x: 0.45em, y: 0.45em),
  ..options,
  table.header(..headings.map(strong)),
  ..cells,
)

#let rules-table(it) = {
  set text(size: 0.92em)
  set par(leading: 0.5em)
  layout(room => {
    let count = it.headings.len()
    if count == 0 { return }
    let rows = it.rows.map(row => range(count).map(at => row.at(at, default: ())))
    let columns = range(count).map(at => (it.headings, ..rows).map(row => row.at(at)))
    let (widths, shrink) = column-widths(columns, room.width, 0.9 * text.size)
    set text(size: shrink * 1em)
    let cell(line) = table.cell(breakable: words-of(line).len() > 400, runs(line))
    let drawn = ruled(it.headings.map(runs), rows.map(row => row.map(cell)).flatten(), columns: widths)
    block(breakable: rows.len() > 10 or measure(drawn).height > 60mm, drawn)
  })
}

/// A wide character takes two cells, as it does in the editor where the diagram was drawn.
#let diagram(it) = layout(room => {
  set text(font: ("DejaVu Sans Mono", ..settings.fonts), size: 0.8em, cjk-latin-spacing: none)
  set par(leading: 0.45em)
  show regex("[" + wide + "]"): each => box(width: 1.204em, align(center, each))
  let body = it.text.trim("\n").replace("\t", "    ").replace(" ", "\u{a0}")
  context {
    let size = measure(body)
    let shrink = calc.min(1, 0.98 * room.width / calc.max(size.width, 1pt))
    block(breakable: size.height > 100mm, text(size: shrink * 1em, body))
  }
})

#let blocks(all) = for it in all {
  if it.kind == "paragraph" {
    runs(it.runs)
    parbreak()
  } else if it.kind == "heading" {
    block(sticky: true, above: 1.2em, below: 0.7em, strong(runs(it.runs)))
  } else if it.kind == "listing" {
    let items = it.items.map(blocks)
    if it.start == none { list(..items) } else { enum(start: it.start, ..items) }
  } else if it.kind == "aside" {
    block(width: 100%, inset: 0.7em, fill: tint, stroke: (left: 1.2pt + accent), blocks(it.blocks))
  } else if it.kind == "diagram" {
    diagram(it)
  } else {
    rules-table(it)
  }
}

#let prose(size, body) = {
  set text(size: size, number-type: "lining")
  set par(leading: if settings.region == none { 0.6em } else { 0.75em }, spacing: 1em)
  set list(indent: 0.3em, spacing: 0.75em)
  set enum(indent: 0.3em, spacing: 0.75em)
  show heading: it => block(
    sticky: true,
    above: 1.25em,
    below: 0.7em,
    text(fill: accent, size: (2.2, 1.4, 1.12).at(it.level - 1, default: 1) * size, it.body),
  )
  body
}

/// An entry among the bookmarks, which takes no room on the page.
#let bookmark(name) = place(hide(heading(level: 1, name)))

#let book(sections) = prose(10.3pt, {
  bookmark(data.parts.rules)
  block(below: 1.2em, text(size: 2.2em, weight: "bold", fill: accent, breakable(data.title)))
  for section in sections {
    if section.title != "" {
      [#heading(level: section.depth + 2, breakable(section.title)) #anchor(section.id)]
    } else {
      [#metadata(none) #anchor(section.id)]
    }
    blocks(section.blocks)
  }
})

#let aid(width, height) = block(
  width: width,
  height: height,
  inset: 5mm,
  stroke: hairline,
  prose(9pt, {
    set align(top + left)
    block(width: 100%, inset: (bottom: 0.6em), stroke: (bottom: 0.7pt + accent), {
      text(size: 1.35em, weight: "bold", fill: accent, breakable(data.title))
      h(1fr)
      box(text(fill: grey, breakable(data.aid.first().title)))
    })
    blocks(data.aid.first().blocks)
    for section in data.aid.slice(1) {
      blocks(((kind: "heading", runs: ((text: section.title),)), ..section.blocks))
    }
  }),
)
