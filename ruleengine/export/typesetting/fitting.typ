// Fits text into a space. All of these need a `context`.

#import "base.typ": report, symbol

/// Smaller text is reported.
#let readable = 6pt

/// Text is a list of runs: strings and icons. An icon with no colour has that of the text.
#let shown(runs) = for run in runs {
  if type(run) == str {
    run
  } else if run.picture != none {
    let shape = calc.min(run.picture.width / run.picture.height, 3)
    box(baseline: 0.18em, image(run.picture.file, width: shape * 1em, height: 1em, fit: "contain"))
  } else {
    context box(baseline: 0.16em, symbol(run.symbol, 0.95em, if run.colour == none { text.fill } else { rgb(run.colour) }))
  }
}

#let plain(runs) = runs.map(run => if type(run) == str { run } else { " " }).sum(default: "")

// A stretch in which a line may not be able to break. Chinese breaks between any two characters,
// but not before punctuation, and some punctuation holds on even across a space.
#let wide = "\\p{Han}\\p{Hiragana}\\p{Katakana}"
#let letter = "[^ \\n" + wide + "]"
#let word = regex("[" + wide + "]?" + letter + "+(?: +[!?.,;:/)\\]}]+)*")
#let longest-word = 24

/// Lets lines break anywhere in a word of at least `length` characters.
#let breakable(body, length) = {
  show regex(letter + "{" + str(length) + ",}"): it => {
    let letters = it.text.clusters()
    if letters.len() < 2 { it } else { letters.map(box).join() }
  }
  body
}

#let height-of(body, size, width) = measure(text(size: size, body), width: width).height

/// A name that nearly fits on one line is set a little smaller, and not on two.
#let name-size(runs, size, width) = {
  let share = width / (measure(text(size: size, weight: "bold", shown(runs))).width + 0.5pt)
  if 0.7 < share and share < 1 { size * share } else { size }
}

/// The largest size up to `size` at which `body` fits, and the body as it must then be set.
/// `words` is its text, and `style` sets a word of that as wide as the body could.
#let fitted(body, words, width, height, size, least, style) = {
  let long = words.matches(word).map(found => found.text).filter(each => each.len() * size > width)
  if long.any(each => each.clusters().len() > longest-word) {
    body = breakable(body, longest-word + 1)
    long = long.filter(each => each.clusters().len() <= longest-word or " " in each)
  }
  let widest = calc.max(0pt, ..long.map(each => measure(text(size: size, style(each))).width))
  if widest > width {
    let narrowed = size * (width / widest) * 0.99
    let broken = breakable(body, 2)
    // A number on two lines would be read as two.
    let may-break = long.sum().match(regex("[ \\d]")) == none
    if narrowed < least and may-break and height-of(broken, least, width) <= height {
      (body, size) = (broken, least)
    } else {
      size = narrowed
    }
  }
  size = calc.min(size, width, height / 1.02)
  let fits(size) = height-of(body, size, width) <= height + 0.01pt
  if fits(size) { return (size, body) }
  let (low, high) = (calc.min(least, size), size)
  while not fits(low) {
    (low, high) = (low * calc.min(0.9, calc.sqrt(height / height-of(body, low, width))), low)
  }
  for _ in range(3) {
    let middle = (low + high) / 2
    if fits(middle) { low = middle } else { high = middle }
  }
  (low, body)
}

/// A block of that width and height with all of `body` in it, however small that makes the text.
/// Below `least`, it is reported at `place`. `body` is runs, or content whose text is `words`.
#let fit(
  body, width, height, size,
  place: none, words: none, least: readable, at: center + horizon, ..style,
) = {
  if words == none { (body, words) = (shown(body), plain(body)) }
  if body == none { return }
  let (width, height) = (calc.max(width, 1mm), calc.max(height, 1mm))
  let (size, body) = fitted(
    text(..style, body), words, width, height, calc.max(size, least), least,
    each => text(..style, each),
  )
  block(width: width, height: height, align(at, text(size: size, body)))
  if size < least - 0.05pt {
    report("small", place: place, start: words, size: size.pt(), least: least.pt())
  }
}
