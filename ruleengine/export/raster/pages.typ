// A transparent page for each face, with the face in its middle.

#import "/typesetting/base.typ": data, setup
#import "/typesetting/faces.typ": face
#show: setup

#for it in data.pages {
  let drawn = box(
    width: (it.face.width + 2 * it.bleed) * 1mm,
    height: (it.face.height + 2 * it.bleed) * 1mm,
    face(it.face, bleed: it.bleed * 1mm, save-ink: data.save_ink),
  )
  page(
    width: it.view.width * 1mm,
    height: it.view.height * 1mm,
    margin: 0pt,
    fill: none,
    place(center + horizon, drawn),
  )
}
