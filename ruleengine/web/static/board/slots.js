// Keeps the pieces of a row where they lie. One that leaves makes a hole, and its neighbours stay.

import { el } from "../dom.js";

/** For this long after a click in one's own zone, nothing there moves, not even to be sorted. */
const AFTER_CLICK_MS = 2500;
const ROWS = ".b-steady > .b-pieces";

let clicked = { box: null, time: 0 };

export function noteClick({ target, timeStamp }) {
  clicked = { box: target.closest(".b-own [data-box]")?.dataset.box, time: timeStamp };
}

/** By each row's name: what lies in each of its slots, and how wide that is. */
export function slotsOf(root) {
  const slot = (element) => {
    const { marginLeft, marginRight } = getComputedStyle(element);
    const { width, height } = element.getBoundingClientRect();
    return { id: element.dataset.id, width: width + parseFloat(marginLeft) + parseFloat(marginRight), height };
  };
  const rows = [...root.querySelectorAll(ROWS)];
  return new Map(rows.map((row) => [row.parentElement.dataset.box, [...row.children].map(slot)]));
}

export function keepSlots(felt, before) {
  for (const row of felt.querySelectorAll(ROWS)) {
    const { box, stacks } = row.parentElement.dataset;
    const [slots, pieces] = [before.get(box) ?? [], [...row.children]];
    const ids = pieces.map((piece) => piece.dataset.id);
    if (!ids.every(Boolean) || !slots.some(({ id }) => ids.includes(id))) continue;
    const was = slots.map(({ id }) => id);
    const isTouched = clicked.box === box && performance.now() - clicked.time < AFTER_CLICK_MS;
    const places = (isTouched ? anywhere : inOrder)(was, ids, Math.max(Number(stacks), was.length));
    if (!places) continue;
    const length = Math.max(...places) + 1;
    const filled = Array.from({ length }, (_, at) => pieces[places.indexOf(at)] ?? hole(slots[at]));
    row.replaceChildren(...filled);
  }
}

function hole({ width, height }) {
  const made = el("span.b-hole");
  made.style.setProperty("width", `${width}px`);
  made.style.setProperty("height", `${height}px`);
  return made;
}

/** A slot for each of `ids`, with those that `was` has where they were; or null if that disorders them. */
function inOrder(was, ids, room) {
  const places = [];
  for (const id of ids) {
    const next = (places.at(-1) ?? -1) + 1;
    const place = was.includes(id) ? was.indexOf(id) : next;
    if (place < next || place >= room) return null;
    places.push(place);
  }
  return places;
}

/** New pieces take the slots at the end and the old holes, before one that was under the pointer. */
function anywhere(was, ids, room) {
  const slots = [...Array(Math.max(room, ids.length)).keys()];
  const free = [
    ...slots.filter((at) => !was[at]),
    ...slots.filter((at) => was[at] && !ids.includes(was[at])),
  ];
  return ids.map((id) => (was.includes(id) ? was.indexOf(id) : free.shift()));
}
