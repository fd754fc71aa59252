// The page's own words, from the program's gettext catalogue. The game's come with each table.
//
// Babel's extractor finds the English, so give it as a literal in each call. It does not look
// inside a template string, or inside the arguments of another of these calls.

import { request } from "./connection.js";
import { pluralRule } from "./plural_rule.js";

const CONTEXT_END = "\x04";

let languages = [];
let entries = new Map();
let formFor = () => 0;
/** The tag last asked for, and how many times one has been, so that only the last reply counts. */
let wanted;
let requests = 0;

export const isLoaded = (tag) => tag === wanted;

/** Switches to the catalogue nearest to `tag`, or to the server's own language for null.
 * Resolves to whether it did. With no connection the page keeps its words, and can try again. */
export async function loadLanguage(tag) {
  if (isLoaded(tag)) return false;
  wanted = tag;
  const turn = ++requests;
  const { response } = await request(`catalogue?${new URLSearchParams({ lang: tag ?? "" })}`);
  const catalogue = await response?.json().catch(() => null);
  if (turn !== requests) return false;
  if (!catalogue) {
    wanted = undefined;
    return false;
  }
  languages = catalogue.languages;
  entries = new Map(Object.entries(catalogue.entries));
  formFor = pluralRule(catalogue.plural);
  document.documentElement.lang = catalogue.lang;
  return true;
}

/** Pairs of a tag and that language's own name. */
export const pageLanguages = () => languages;

const baseOf = (tag) => tag.toLowerCase().split(/[-_]/)[0];

export const hasCatalogue = (tag) => languages.some(([each]) => baseOf(each) === baseOf(tag));

/** The browser's language, as a catalogue's tag if its script picks one: `zh-MO` is `zh-Hant`.
 * English is most browsers' default, so it is not taken as a wish, and gives null. */
export function browsersLanguage() {
  const tag = navigator.language;
  if (baseOf(tag) === "en") return null;
  try {
    const { language, script } = new Intl.Locale(tag).maximize();
    return languages.find(([each]) => each === `${language}-${script}`)?.[0] ?? tag;
  } catch {
    return null; // Some systems give a tag that is not well formed.
  }
}

/** Fills each `{name}`. Doubled braces stand for one, as in Python. */
function filled(template, values) {
  return template.replace(/\{\{|\}\}|\{(\w+)\}/g, (found, name) =>
    name ? values[name] : found[0],
  );
}

export function msg(english, values = {}) {
  return filled(entries.get(english)?.[0] || english, values);
}

/** For short English that means several things, such as "Play". */
export function msgIn(context, english, values = {}) {
  return filled(entries.get(context + CONTEXT_END + english)?.[0] || english, values);
}

/** Picks the form for `n`, which also fills the gap `{n}`. */
export function plural(one, several, n, values = {}) {
  const form = entries.get(one)?.[formFor(Math.abs(n))];
  return filled(form || (Math.abs(n) === 1 ? one : several), { n, ...values });
}

export const joined = (names) => names.join(msgIn("list", ", "));
