// The designer's pictures. All are fetched, in the server's order, whatever is on the table,
// so no request tells what this page is shown. Elements name one in `data-picture`.

const AT_ONCE = 3;

const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
/** By address on the server: the `url` of the copy here, and how it `fit`s a frame. */
const copies = new Map();
/** By key. */
const shown = new Map();
let version = null;
let painting = null;

/** For an SVG image, which cannot take its picture from a style. */
export const urlOf = (key) => shown.get(key)?.url;

/** Fetches what is new in this version of the game's pictures. */
export async function loadPictures(wanted = null) {
  if (wanted === version) return;
  version = wanted;
  try {
    const listing = wanted ? await (await fetch(`${location.pathname}/pictures`)).json() : [];
    const waiting = listing.values();
    const work = async () => {
      for (const [key, address] of waiting) {
        const copy = copies.get(address) ?? (await fetched(address));
        if (wanted !== version) return;
        if (copy) shown.set(key, copy);
        else shown.delete(key);
        painting ??= setTimeout(paint, 150);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (wanted === version) keepOnly(new Map(listing));
  } catch {
    // The line has dropped. The next table that comes starts this again.
    if (wanted === version) version = undefined;
  }
}

async function fetched(address) {
  const response = await fetch(`${location.pathname}/pictures/${address}`);
  if (response.status !== 200) return null;
  const url = URL.createObjectURL(await response.blob());
  copies.set(address, { url, fit: response.headers.get("picture-fit") });
  return copies.get(address);
}

function keepOnly(addresses) {
  for (const key of shown.keys()) if (!addresses.has(key)) shown.delete(key);
  paint();
  const needed = new Set(addresses.values());
  for (const [address, { url }] of copies) {
    if (!needed.has(address) && copies.delete(address)) URL.revokeObjectURL(url);
  }
}

/** Pictures go into frames that are there already, so nothing is drawn again and nothing moves. */
function paint() {
  clearTimeout(painting);
  painting = null;
  const rule = ([key, { url, fit }]) =>
    `[data-picture][data-picture="${key}"] { --picture: url("${url}"); --picture-fit: ${fit}; --stand-in: hidden; --veil: 0; --icon-size: 1.2em; }`;
  sheet.replaceSync([...shown].map(rule).join("\n"));
  for (const image of document.querySelectorAll("image[data-picture]")) {
    const url = urlOf(image.dataset.picture);
    if (url) image.setAttribute("href", url);
    else image.removeAttribute("href");
  }
}
