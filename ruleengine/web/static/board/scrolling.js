// Where the table is too large for the screen: keeps what was scrolled, and brings choices into view.

const STRIPS = ".b-track > .b-scroller, .b-dock .b-pieces, .b-grid";
const TRAYS = ".b-compact .b-zone > .b-pieces";
const MARGIN_PX = 12;
/** Enough to show the neighbours between which a gap lies. */
const BESIDE_PX = 60;

export const scrollsOf = (root) => ({
  top: root.parentElement.scrollTop,
  trays: [...root.querySelectorAll(TRAYS)].map((tray) => tray.scrollTop),
  strips: [...root.querySelectorAll(STRIPS)].map((strip) => strip.scrollLeft),
});

export function restoreScrolls(root, { top, trays, strips }) {
  root.querySelectorAll(TRAYS).forEach((tray, at) => (tray.scrollTop = trays[at] ?? 0));
  root.parentElement.scrollTop = top;
  root.querySelectorAll(STRIPS).forEach((strip, at) => (strip.scrollLeft = strips[at] ?? 0));
}

/** Shows the marked place and what can be picked. Nothing scrolls if enough of that is in sight. */
export function reveal(root, isFirst) {
  const marked = [...root.querySelectorAll(".b-disputed")];
  show(root, marked, [...root.querySelectorAll(".b-pick:not(.b-picked)")], isFirst);
}

/** A browser leaves the keyboard's focus half hidden, or under the docked hand. */
export function revealFocus({ target, currentTarget: felt }) {
  if (target.matches(":focus-visible")) show(felt.parentElement, [], [target], false);
}

function show(root, marked, picks, isFirst) {
  const stage = root.parentElement;
  for (const strip of root.querySelectorAll(STRIPS)) {
    const { left, right } = strip.getBoundingClientRect();
    const own = (all) => all.filter((each) => strip.contains(each));
    strip.scrollLeft += shift(own(marked), own(picks), "left", "right", left, right, BESIDE_PX);
    // The holes that played cards leave can push the rest of a hand out of sight.
    const hand = strip.closest(".b-dock") ? [...strip.querySelectorAll(":scope > [data-id]")] : [];
    const isInSight = (piece) => !shift([], [piece], "left", "right", left, right);
    if (!hand.some(isInSight)) strip.scrollLeft += shift([], hand, "left", "right", left, right);
  }
  // A board pans to its own choices, so it is shown as a whole.
  const loose = picks.filter((each) => !each.closest(".b-dock, .b-long-aside > .b-arena")).map((each) => each.closest(".b-frame") ?? each);
  const { top, bottom } = stage.getBoundingClientRect();
  const foot = bottom - (root.querySelector(".b-dock")?.offsetHeight ?? 0);
  const shared = isFirst && !loose.length && !root.querySelector(".b-long-aside") ? [...root.querySelectorAll(root.querySelector(".b-arena") ? ".b-arena" : ".b-middle, .b-own > .b-player")] : [];
  // What is picked on a track is read with the gaps below it.
  const gap = loose[0]?.closest(".b-lane")?.querySelector(".b-gap");
  const isHidden = shift(marked, loose, "top", "bottom", top, foot);
  if (gap && isHidden) stage.scrollTop += shift([...loose, gap], [], "top", "bottom", top, foot);
  stage.scrollTop += shift(marked.length ? marked : shared, loose, "top", "bottom", top, foot);
}

/** The least scroll that shows all of `musts`, or else a fair share of `picks`, between `low` and `high`. */
function shift(musts, picks, start, end, low, high, beside = MARGIN_PX) {
  const margin = musts.length ? beside : MARGIN_PX;
  const boxes = (musts.length ? musts : picks).map((each) => each.getBoundingClientRect());
  const inSight = boxes.filter((box) => box[start] >= low - 1 && box[end] <= high + 1).length;
  const first = Math.min(...boxes.map((box) => box[start])) - margin;
  const last = Math.max(...boxes.map((box) => box[end])) + margin;
  const needsAll = musts.length || last - first <= high - low;
  if (inSight >= (needsAll ? boxes.length : boxes.length / 2)) return 0;
  return Math.min(first - low, Math.max(0, last - high));
}
