// What this browser keeps over a refresh. It may refuse to keep anything, and play goes on.

export function recall(name, otherwise, link = location.pathname) {
  try {
    return JSON.parse(localStorage.getItem(`${link} ${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value, link = location.pathname) {
  try {
    localStorage.setItem(`${link} ${name}`, JSON.stringify(value));
  } catch {
    // Storage is full or turned off.
  }
}

/** In place of a link, for what holds at every table. */
export const EVERYWHERE = "*";
