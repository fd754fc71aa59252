// Makes the pieces in a grid's cells fit, whatever their names and however small the cells are.

const SCALES = [1, 0.85, 0.7, 0.58, 0.48, 0.4, 0.3];

const observer = new ResizeObserver((entries) => entries.forEach(({ target }) => fit(target)));

/** Fits the grids under `root` now, and again whenever their size changes. */
export function fitGrids(root) {
  observer.disconnect();
  for (const board of root.querySelectorAll(".b-board:has(.b-piece)")) {
    fit(board);
    observer.observe(board);
  }
}

/** A name for a tight place: `Kn` for `knight`, and `RD` for `red dragon`. */
export function shortName(name) {
  const words = name.split(/\s+/).filter(Boolean);
  const letters = words.length > 1 ? words.map((word) => [...word][0].toUpperCase()) : [...name];
  const [first = "", ...rest] = letters.slice(0, words.length > 1 ? 3 : 2);
  const number = words.length > 1 && /^\d+$/.test(words.at(-1)) && words.at(-1);
  return first.toUpperCase() + (number || rest.join(""));
}

/** Names are shortened first, and then the pieces shrink. Each round lays the page out once. */
function fit(board) {
  let cells = [...board.querySelectorAll(".b-cell:has(.b-piece)")];
  for (const cell of cells) {
    cell.classList.remove("b-tight");
    cell.style.removeProperty("--fit");
  }
  for (const scale of SCALES) {
    cells = cells.filter(overflows);
    for (const cell of cells) {
      cell.classList.add("b-tight");
      cell.style.setProperty("--fit", scale);
    }
  }
}

function overflows(cell) {
  const room = cell.getBoundingClientRect();
  return [...cell.querySelectorAll(".b-piece, .b-title, .b-stat")].some((part) => {
    const box = part.getBoundingClientRect();
    const beyond = [
      room.left - box.left,
      box.right - room.right,
      room.top - box.top,
      box.bottom - room.bottom,
    ];
    return box.width > 0 && Math.max(...beyond) > 0.5;
  });
}
