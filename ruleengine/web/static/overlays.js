// What lies over the page: the one dialog, and short messages.

import { button, byId, el, fill } from "./dom.js";
import { msg, msgIn } from "./i18n.js";

const dialog = byId("dialog");
const toast = byId("toast");
const GOOD_NEWS_MS = 6000;
const REFUSED_BECAUSE = {
  offline: () => msg("There is no connection. When it is back, check the table and try again."),
  stale: () => msg("The game has moved on, so that answer did not count."),
  illegal: () => msg("The rules do not allow that answer."),
  malformed: () => msg("That could not be read."),
  too_large: () => msg("That is too large to send."),
  forbidden: () => msg("This link cannot do that."),
  rule_fault: () => msg("A rule failed, so that move was not made."),
  not_saved: () => msg("It could not be saved, so nothing changed."),
  invalid: () => msg("That cannot be done."),
};
// For these, only the server's own sentence says what is wrong.
const NEEDS_DETAIL = ["invalid", "malformed", "not_saved", "forbidden"];
let timer;
let refresh = null;
let onLeave = null;

/** `draw(body)` is called now, and again at each change of the table while the dialog is open.
 * `leave()` is called once, when it closes in any way or another takes its place. */
export function openDialog(title, draw, leave = null) {
  left();
  onLeave = leave;
  const body = el("div.dialog-body", { tabindex: 0 });
  const head = el("header", {}, el("h2", { id: "dialog-title" }, title));
  head.append(button("close", msgIn("button", "Close"), closeDialog));
  hush();
  // A modal dialog makes all else inert, so messages move inside it.
  dialog.replaceChildren(head, body, toast);
  refresh = () => draw(body);
  refresh();
  if (dialog.open) head.lastChild.focus();
  else dialog.showModal();
}

export const refreshDialog = () => dialog.open && refresh();
export const dialogIsOpen = () => dialog.open;

export function closeDialog() {
  dialog.close();
  document.body.append(toast);
  left();
}

function left() {
  const leave = onLeave;
  onLeave = null;
  leave?.();
}

dialog.addEventListener("close", () => dialog.open || closeDialog());
dialog.addEventListener("mousedown", (event) => event.target === dialog && closeDialog());

export function hush() {
  clearTimeout(timer);
  toast.replaceChildren();
}

function show(look, ...words) {
  hush();
  fill(toast, el(look, {}, el("p", {}, words), button("dismiss", msgIn("button", "OK"), hush)));
}

export function tell(text) {
  show("div", `✓ ${text}`);
  timer = setTimeout(hush, GOOD_NEWS_MS);
}

/** Gives the reply if it is good. Otherwise says why not, until that is dismissed, and gives null. */
export function accepted(reply) {
  if (reply.type === "ok") return reply;
  const detail = NEEDS_DETAIL.includes(reply.reason) && el("span", {}, reply.message);
  show("div.refusal", el("strong", {}, REFUSED_BECAUSE[reply.reason]()), " ", detail);
  return null;
}
