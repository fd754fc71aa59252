// Colours from a game's layout hints.

const HEX = /^#[0-9a-f]{6}$/;

/** Gives an element a colour, and an ink that can be read on it. */
export function tint(element, colour, property = "tint") {
  if (!HEX.test(colour ?? "")) return element;
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2);
  const isLight = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2;
  element.style.setProperty(`--${property}`, colour);
  element.style.setProperty(`--${property}-ink`, isLight ? "#14110c" : "#ffffff");
  element.style.setProperty(`--${property}-deep`, isLight ? `color-mix(in srgb, ${colour} 58%, black)` : colour);
  element.classList.add(`b-has-${property}`);
  return element;
}
