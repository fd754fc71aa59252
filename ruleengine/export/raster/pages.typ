// A transparent page for each face, with the face in its middle. A point is a pixel.

#import "/typesetting/base.typ": data, setup
#import "/typesetting/faces.typ": face
#show: setup

#for it in data.pages {
  let (width, height) = it.pixels
  let drawn = box(
    width: (it.face.width + 2 * it.bleed) * 1mm,
    height: (it.face.height + 2 * it.bleed) * 1mm,
    face(it.face, bleed: it.bleed * 1mm, save-ink: data.save_ink),
  )
  // One factor for both directions lets Typst reuse the letters that it has drawn.
  let factor = it.pixels_per_mm * (1pt / 1mm) * 100%
  page(
    width: width * 1pt,
    height: height * 1pt,
    margin: 0pt,
    fill: none,
    place(center + horizon, scale(factor, drawn)),
  )
}
