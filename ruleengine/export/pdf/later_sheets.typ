// Sheets that take the place of blank pages in `document.typ`. See `batching.py`.

#import "/typesetting/base.typ": data, setup
#import "sheets.typ": back, front

#set page(width: data.paper.width * 1mm, height: data.paper.height * 1mm, margin: 0mm)
#show: setup

#for sheet in data.sheets {
  page(front(sheet))
  if data.two_sided { page(back(sheet)) }
}
