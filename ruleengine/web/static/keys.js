// The keyboard's short ways to an answer.

/** Tab goes from the question straight to its first choice. Shift+Tab reaches what lies between. */
export function tabToChoices(event, first) {
  if (event.key !== "Tab" || event.shiftKey || event.target.id !== "prompt" || !first) return;
  event.preventDefault();
  first.focus();
}

/** The panel comes before the table, so Tab goes back from the last choice there to Confirm.
 * Gives whether it did. */
export function tabToConfirm(event, last, confirm) {
  if (event.key !== "Tab" || event.shiftKey || event.target !== last || !confirm) return false;
  event.preventDefault();
  confirm.focus();
  return true;
}

/** Matches typed digits to the choices that are numbers. */
export class NumberKeys {
  #typed = "";

  reset() {
    this.#typed = "";
  }

  /** The `choice` with the number typed so far, if any. It `isFinal` if no other starts so. */
  read(event, choices) {
    if (event.key === "Shift") return null; // Some keyboards need it for digits.
    const isPlain = !(event.repeat || event.ctrlKey || event.altKey || event.metaKey);
    const isDigit = /^\d$/.test(event.key) && !event.target.matches("input, select, textarea");
    const tries = isPlain && isDigit ? [this.#typed + event.key, event.key] : [];
    const numbers = choices.filter(({ label, shortcut }) => !shortcut && /^\d+$/.test(label));
    this.reset();
    for (const typed of tries) {
      const begun = numbers.filter(({ label }) => label.startsWith(typed));
      if (!begun.length) continue;
      const choice = begun.find(({ label }) => label === typed);
      const isFinal = Boolean(choice) && begun.length === 1;
      if (!isFinal) this.#typed = typed;
      return { choice, isFinal };
    }
    return null;
  }
}
