// Finds the arrangement of a table with a shared board in which that board is largest.

/** How wide the column beside the board may be. */
const ASIDES_REM = [14, 18, 22, 27];
/** What is in that column. */
const COLUMNS = ["shared", "others", "others-tall", "all"];
/** Cards with less on them have to be paid for by a clearly larger board. */
const LOOKS = [
  { scale: 1, dense: false, merit: 1 },
  { scale: 0.8, dense: false, merit: 0.92 },
  { scale: 0.75, dense: true, merit: 0.7 },
  { scale: 0.75, dense: true, compact: true, merit: 0.62 },
];
const LAST_RESORT = { ...LOOKS.at(-1), aside: 20, column: "all", scrolls: true };
/** A board is not made smaller than this share of its size in the last resort, to keep all in view. */
const LEAST_SHARE = 0.7;
const MOST_SCREENS = 2.2;

export function arrange(felt, { aside = 0, column = "", compact = false, scrolls = false }) {
  felt.classList.toggle("b-compact", compact);
  felt.classList.toggle("b-long-aside", scrolls);
  felt.style.setProperty("--window", `${felt.parentElement.parentElement.clientHeight}px`);
  felt.classList.toggle("b-beside", aside > 0);
  felt.dataset.column = column;
  felt.style.setProperty("--aside", `${aside}rem`);
}

/** A phone's table scrolls anyway, so its cards become names only if it would be very long. */
export function bestOnPhone(felt, fits, looks) {
  const modest = looks.filter(({ scale }) => scale <= 1);
  const look = modest.find(fits) ?? modest.at(-1);
  const screens = felt.offsetHeight / felt.parentElement.parentElement.clientHeight;
  return { ...look, compact: screens > MOST_SCREENS };
}

/** `fits` dresses the table in a look, and tells whether the window holds it. */
export function bestForBoard(felt, fits) {
  let places = [{}, ...ASIDES_REM.flatMap((aside) => COLUMNS.map((column) => ({ aside, column })))];
  const frame = felt.querySelector(".b-arena .b-frame");
  // A board that grows may come to have any shape.
  const size = () => (frame.matches(".b-grows > *") ? Math.min(frame.offsetWidth, frame.offsetHeight) : frame.firstChild.offsetWidth);
  const parts = [...felt.querySelectorAll(".b-player, [data-box], .b-player .b-surface")];
  const rightOf = (element) => element.getBoundingClientRect().right;
  const spills = () => parts.some((part) => rightOf(part) > rightOf(part.closest(".b-table > *")) + 1);
  const hasTexts = Boolean(felt.querySelector(".b-shared :is(.b-text, .b-printed)"));
  const worth = (look) => (fits(look) && !spills() ? size() * look.merit ** (hasTexts ? 1 : 0.35) : 0);
  const tried = [];
  // Each try lays the page out. What does badly with small cards is not tried with larger ones.
  for (const cards of felt.querySelector(".b-zone") ? LOOKS.toReversed() : [LOOKS[0]]) {
    places = places.filter((place) => {
      const look = { ...cards, ...place };
      tried.push({ look, worth: worth(look) });
      return tried.at(-1).worth > 0.65 * Math.max(...tried.map((each) => each.worth));
    });
  }
  const most = Math.max(...tried.map((each) => each.worth));
  const best = tried.findLast((each) => each.worth >= 0.985 * most).look;
  const sizeIn = (look) => {
    fits(look);
    return size();
  };
  return most && sizeIn(best) >= LEAST_SHARE * sizeIn(LAST_RESORT) ? best : LAST_RESORT;
}
