// What the forms for a note and for a rating share: who is writing, and the box to write in.

import { el, field, select } from "./dom.js";
import { msg } from "./i18n.js";
import { EVERYWHERE, recall, remember } from "./storage.js";

/** The server's limit. It counts characters, of which none is shorter than `maxlength`'s unit. */
const LONGEST = 2000;

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

const browser = recall("browser", null, EVERYWHERE) ?? randomId();
remember("browser", browser, EVERYWHERE);

/** The seats that are played on this page, if it is the host's or a shared screen. */
export function peopleHere({ role, seats, away }) {
  if (role !== "host" && role !== "screen") return [];
  return [...seats.keys()].filter((seat) => !seats[seat].bot && !away.includes(seat));
}

/** The keys that tell the server who is writing. A seat that has left this screen cannot. */
export function signed(table, seat) {
  if (table.role === "watch") return { browser };
  return { seat: peopleHere(table).includes(seat) ? seat : null };
}

/** Only where several people share the page. */
export function writerField(table, seat, onchange) {
  const people = peopleHere(table).map((each) => [each, table.seats[each].name]);
  const choices = [...people, [null, msg("Someone who is not playing")]];
  return people.length > 1 && field(msg("Who is writing?"), select("writer", choices, seat, onchange));
}

/** Enter sends its form, unless it is an input method's. Shift+Enter starts a new line. */
export function textBox(text, oninput) {
  const onkeydown = (event) => {
    // Safari ends a composition before the key that ends it, and marks that key only by its code.
    if (event.isComposing || event.keyCode === 229) {
      if (event.key === "Escape") event.preventDefault();
    } else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      event.stopPropagation();
      box.form.requestSubmit();
    }
  };
  const box = el("textarea", { rows: 3, maxlength: LONGEST, enterkeyhint: "done", onkeydown });
  box.value = text;
  box.addEventListener("input", () => oninput(box.value));
  return box;
}

// A key that closed a form may still be held down, and must not go on to play a move.
let beganInForm = false;
addEventListener(
  "keydown",
  (event) => {
    const isInForm = Boolean(event.target.closest?.("#dialog[open] .writing"));
    if (!event.repeat) beganInForm = isInForm;
    else if (beganInForm && !isInForm) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  },
  true,
);
