// A tool acts once for a double click or a held key. By the second click the page has changed,
// so that click would land on something else: another tool, a card, or the dialog's backdrop.

const TOOLS = [
  ":is(#top, #notices, #welcome, dialog) button",
  "#inspector :not(.timeline) > button",
  "#ask :is([data-key=again], [data-key=record])",
].join();

/** True at first, because the first click may be the one that opened this page. */
let beganOnTool = true;

function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

function onPointer(event) {
  if (event.detail < 2) beganOnTool = Boolean(event.target.closest?.(TOOLS));
  else if (beganOnTool) ignore(event);
}

function onKey(event) {
  if (event.key !== "Enter") return;
  if (!event.repeat) beganOnTool = Boolean(event.target.closest?.(TOOLS));
  else if (beganOnTool) ignore(event);
}

addEventListener("mousedown", onPointer, true);
addEventListener("click", (event) => event.detail > 1 && onPointer(event), true);
addEventListener("keydown", onKey, true);
