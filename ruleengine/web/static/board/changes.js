// Shows what differs from the last drawing: a piece slides from where it was, and a change is outlined.

const SLIDE = { duration: 450, easing: "cubic-bezier(.3, 0, .2, 1)" };

/** What is drawn under `root` now, and where. */
export function survey(root) {
  const origin = root.getBoundingClientRect();
  const where = (element) => {
    const box = element.getBoundingClientRect();
    return { x: box.left - origin.left, y: box.top - origin.top };
  };
  const found = new Map();
  for (const element of root.querySelectorAll("[data-id]")) {
    const { id, state, face } = element.dataset;
    const isChanged = element.classList.contains("b-changed");
    found.set(id, { element, state, face, isChanged, ...where(element) });
  }
  return found;
}

/** Keeps the outlines of a drawing that is redrawn with nothing changed. */
function keepOutlines(before, after) {
  for (const [id, now] of after) now.element.classList.toggle("b-changed", before.get(id).isChanged);
}

/** While one player's turn `goesOn`, a board keeps the outlines of its earlier steps. */
export function showChanges(root, before, goesOn) {
  const after = survey(root);
  const changed = [...after].filter(([id, now]) => before.get(id)?.state !== now.state);
  const left = [...before].filter(([id, was]) => after.get(id)?.state !== was.state).map(([, was]) => was);
  if (!changed.length && !left.length) return keepOutlines(before, after);
  for (const [id, { element }] of goesOn ? after : [])
    if (before.get(id)?.isChanged && element.closest(".b-frame")) element.classList.add("b-changed");
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  for (const [id, now] of changed) {
    now.element.classList.add("b-changed");
    if (isStill) continue;
    const from = now.face && !before.has(id) ? left.findIndex((was) => was.face === now.face) : -1;
    if (from < 0) {
      now.element.classList.add("b-fresh");
      continue;
    }
    const [was] = left.splice(from, 1);
    const start = `translate(${was.x - now.x}px, ${was.y - now.y}px)`;
    now.element.animate([{ transform: start, zIndex: 5 }, { transform: "none", zIndex: 5 }], SLIDE);
  }
}
