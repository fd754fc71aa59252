// On a phone, the button that opens the story over the table, and folds it away again.

import { byId } from "./dom.js";

const toggle = byId("unfold");

toggle.addEventListener("click", () => {
  toggle.setAttribute("aria-expanded", toggle.getAttribute("aria-expanded") === "false");
});
