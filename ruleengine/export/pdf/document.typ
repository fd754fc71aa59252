// The print-and-play file. `document.py` gives its data.

#import "/typesetting/base.typ": data, report, setup
#import "book.typ": anchor, book, bookmark, grey
#import "cover.typ": cover
#import "sheets.typ": back, blank, front

#set document(title: data.title, keywords: data.keyword)
#set page(width: data.paper.width * 1mm, height: data.paper.height * 1mm)
#show: setup

/// Names this page for the first page's table, and tells `document.py` which parts are on it.
#let mark(name, ..parts) = {
  [#metadata(none) #label(name)]
  context report("page", parts: parts.pos(), page: here().page())
}

#let reading(part, body) = page(
  margin: (x: 21mm, top: 17mm, bottom: 20mm),
  footer: context align(center, text(size: 9pt, fill: grey, str(here().page()))),
  {
    mark(part, part)
    body
    mark(part + "-end", part)
  },
)

#pdf.attach("/" + data.manifest.name, bytes(data.manifest.text), mime-type: "application/json")
#if data.cover != none { reading("contents", cover(data.cover)) }
#if data.book != () { reading("rules", book(data.book)) }

#set page(margin: 0mm)

// The first front must be on an odd page.
#if data.two_sided and (data.cover != none or data.book != ()) {
  context {
    let last = locate(if data.book != () { <rules-end> } else { <contents-end> }).page()
    if calc.odd(last) { page(blank) }
  }
}

#let seen = ()
#for (number, sheet) in data.sheets.enumerate() {
  let new = sheet.parts.filter(part => part not in seen)
  seen += new
  let end = mark("sheet-end-" + str(number), ..sheet.parts)
  page({
    for part in new { bookmark(data.parts.at(part)) }
    if "aids" in new { for section in data.aid [#metadata(none) #anchor(section.id)] }
    mark("sheet-" + str(number), ..sheet.parts)
    front(sheet)
    if not data.two_sided { end }
  })
  if data.two_sided { page(back(sheet) + end) }
}
