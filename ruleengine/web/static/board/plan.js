// Gives every zone and value a box of a fixed size, so that the table holds still from move to move.
// The sizes are measured on the fullest table, at the largest scale at which that fits the window.

import { arrange, bestForBoard, bestOnPhone } from "./arranging.js";

const NARROW_PX = 720;
/** From the best to the last resort. `dense` cards have no pictures, and less text.
 * A `terse` table also has numbers without their heaps of tokens, and a low hand. */
const LOOKS = [
  ...[1.5, 1.4, 1.3, 1.2, 1.1, 1.05, 1, 0.95, 0.9].map((scale) => ({ scale, dense: false })),
  ...[0.95, 0.9, 0.85, 0.8, 0.75].map((scale) => ({ scale, dense: true })),
];
/** A phone can scroll, and its pieces must stay large enough for a finger. */
const PHONE_LOOKS = [
  ...[1.3, 1.15, 1, 0.9].map((scale) => ({ scale, dense: false })),
  { scale: 0.8, dense: true },
  { scale: 0.8, dense: true, terse: true },
];
const SPARE = 1.6;
const MOST_DEEPENING_PX = 120;
const SQUEEZES = [0.9, 0.8, 0.7, 0.6];
const LEAST_TO_PICK = 0.8;
const FIRST_WITH_LESS = SQUEEZES.find((squeeze) => squeeze < LEAST_TO_PICK);

export const isNarrow = (root) => root.clientWidth < NARROW_PX;

const boxesOf = (felt) => [...felt.querySelectorAll("[data-box]")];

function dress(felt, { scale, dense, terse = false, ...place }) {
  if (felt.matches(".b-boarded")) arrange(felt, place);
  felt.style.setProperty("--scale", scale);
  felt.classList.toggle("b-dense", dense);
  felt.classList.toggle("b-terse", terse);
}

/** `felt` is the fullest table, in a `root` whose parent is the room that there is.
 * `heights` are the least that some of its boxes need. */
export function measure(root, felt, heights) {
  for (const box of boxesOf(felt).filter((each) => heights.has(each.dataset.box))) {
    box.style.setProperty("min-height", `${heights.get(box.dataset.box)}px`);
  }
  const looks = isNarrow(root) ? PHONE_LOOKS : LOOKS;
  const fits = (look) => {
    dress(felt, look);
    // Even one pixel too many gives WebKit a scroll bar.
    const [needed, room] = [felt, root.parentElement].map((each) => each.getBoundingClientRect().height);
    return needed <= room + 0.1;
  };
  const forBoard = isNarrow(root) ? bestOnPhone : bestForBoard;
  const look = felt.matches(".b-boarded") ? forBoard(felt, fits, looks) : (looks.find(fits) ?? looks.at(-1));
  dress(felt, look);
  deepenGaps(felt);
  const varying = [...felt.querySelectorAll(".b-varies")].map((box) => [box, box.offsetWidth]);
  for (const [box, width] of varying) {
    box.style.setProperty("max-width", `min(100%, ${width * SPARE}px)`);
    box.style.setProperty("flex-grow", 1);
  }
  const sizes = new Map();
  for (const box of boxesOf(felt)) {
    const { width, height } = box.getBoundingClientRect();
    const cards = [...box.querySelectorAll(":scope > .b-pieces > .b-card.b-piece")];
    const card = Math.max(0, ...cards.map((each) => each.offsetHeight));
    // A track's gaps share one name, and so do its pieces.
    if (height >= (sizes.get(box.dataset.box)?.height ?? 0)) sizes.set(box.dataset.box, { width, height, card });
  }
  return { look, sizes };
}

/** Crowds gather in a track's gaps, so they get the height that nothing else needs. */
function deepenGaps(felt) {
  const lanes = [...felt.querySelectorAll(".b-shared .b-lane:has(.b-gap)")];
  if (!lanes.length) return;
  const shared = felt.querySelector(".b-shared");
  const [first, last] = [shared.firstChild, shared.lastChild].map((each) => each.getBoundingClientRect());
  const extra = Math.floor((shared.offsetHeight - (last.bottom - first.top)) / lanes.length) - 1;
  const gaps = lanes.flatMap((lane) => [...lane.querySelectorAll(".b-gap")]);
  const heights = gaps.map((gap) => gap.offsetHeight + Math.max(0, Math.min(extra, MOST_DEEPENING_PX)));
  gaps.forEach((gap, at) => gap.style.setProperty("min-height", `${heights[at]}px`));
}

/** Puts the real table into the plan's boxes. Gives the name and height of each that overflows. */
export function follow(felt, { look, sizes }) {
  dress(felt, look);
  const boxes = boxesOf(felt).filter((box) => sizes.has(box.dataset.box));
  for (const box of boxes) {
    const { width, height, card } = sizes.get(box.dataset.box);
    box.classList.add("b-pinned");
    box.style.setProperty("--box-width", `${width}px`);
    box.style.setProperty("--box-height", `${height}px`);
    box.style.setProperty("--card-height", `${card}px`);
  }
  const overflows = (box) => {
    const tooTall = box.offsetHeight > sizes.get(box.dataset.box).height + 1;
    const parts = box.querySelectorAll(":scope > :not(.b-pieces, .b-contents, .b-zone > .b-label), :scope > .b-pieces > *");
    const edge = box.getBoundingClientRect().right + 1;
    const scrolls = box.closest(".b-dock, .b-track");
    return tooTall || (!scrolls && [...parts].some((part) => part.getBoundingClientRect().right > edge));
  };
  // A track's parts are boxes too, and once they fit, so does the track.
  const tracks = boxes.filter((box) => box.matches(".b-track"));
  let full = boxes.filter((box) => !tracks.includes(box) && overflows(box));
  for (const box of full) box.querySelectorAll(".b-hole").forEach((hole) => hole.remove());
  const canSpread = (box) => box.matches(".b-zone") && box.querySelector(".b-pieces > .b-pick");
  for (const squeeze of SQUEEZES) {
    full = full.filter(overflows);
    if (squeeze === FIRST_WITH_LESS) full = full.filter((box) => !overhang(felt, box));
    for (const box of full.filter((each) => squeeze >= LEAST_TO_PICK || !canSpread(each))) {
      box.style.setProperty("--squeeze", squeeze);
      box.classList.toggle(box.closest(".b-lane") ? "b-crowd" : "b-brief", squeeze < LEAST_TO_PICK);
    }
  }
  full = full.filter(overflows).filter((box) => !(canSpread(box) && spread(felt, box)));
  const unplanned = boxesOf(felt).filter((box) => !sizes.has(box.dataset.box));
  const inTracks = tracks.filter((track) => unplanned.some((box) => track.contains(box)));
  // Pieces that were swept away are only a reminder, which may scroll.
  const needy = full.filter((box) => !box.matches(".b-swept"));
  const failed = [...needy, ...inTracks, ...unplanned].map((box) => [box.dataset.box, box.offsetHeight]);
  for (const box of full) box.classList.add(box.matches(".b-lane > *") ? "b-grown" : "b-crammed");
  felt.classList.add("b-settled");
  return failed;
}

/** Lays a zone's pieces out over the table while they are picked from, unless that hides a choice. */
function spread(felt, box) {
  const pieces = box.querySelector(".b-pieces");
  box.style.removeProperty("--squeeze");
  box.classList.add("b-spread");
  pieces.style.setProperty("max-width", `${felt.clientWidth - 16}px`);
  const [table, from] = [felt, box].map((each) => each.getBoundingClientRect());
  const within = (at, size, low, high) => Math.max(low + 8, Math.min(at, high - size - 8));
  const left = within(from.left, pieces.offsetWidth, table.left, table.right);
  const top = within(from.top + 20, pieces.offsetHeight, table.top, table.bottom);
  pieces.style.setProperty("left", `${left - from.left}px`);
  pieces.style.setProperty("top", `${top - from.top}px`);
  if (isHarmless(felt, pieces, box)) return true;
  box.classList.remove("b-spread");
  pieces.removeAttribute("style");
  return false;
}

/** Lets a crowd on a track stand out over what is next to it, which a track that scrolls would cut off. */
function overhang(felt, box) {
  const scroller = box.matches(".b-lane > *") && box.closest(".b-scroller");
  if (!scroller || scroller.scrollWidth > scroller.clientWidth) return false;
  const excess = box.offsetHeight - parseFloat(box.style.getPropertyValue("--box-height"));
  if (excess <= 0) return false;
  box.style.setProperty("--excess", `${Math.ceil(excess) + 1}px`);
  box.classList.add("b-overhang");
  return isHarmless(felt, box.querySelector(":scope > .b-riders") ?? box, box) || box.classList.toggle("b-overhang", false);
}

/** Whether `cover` stays on the table, and hides no choice outside `box`. */
function isHarmless(felt, cover, box) {
  const [table, over] = [felt, cover].map((each) => each.getBoundingClientRect());
  const isHidden = (pick) => {
    const { left, right, top, bottom } = pick.getBoundingClientRect();
    return left < over.right && right > over.left && top < over.bottom && bottom > over.top;
  };
  const others = [...felt.querySelectorAll(".b-pick")].filter((pick) => !box.contains(pick));
  return over.top >= table.top && over.bottom <= table.bottom && !others.some(isHidden);
}
