// The banner: faults in the rules, and what became of the game when they changed.

import { button, byId, el, fill, outdated } from "./dom.js";
import { msg, msgIn } from "./i18n.js";
import { tell } from "./overlays.js";
import { ruleOffer } from "./rule_offer.js";
import { withNames } from "./rules.js";

const root = byId("notices");
const TOLD_UNDER_EVERYTHING = {
  rule_fault: "fault",
  bot_fault: "fault",
  setup_fault: "setup_fault",
  parted: "parted",
};
const HEADLINES = {
  file_fault: () => msg("The saved game file has a fault. Play goes on under the last good rules."),
  setup_fault: () =>
    msg("The saved rules fail while setting up. Play goes on under the last good rules."),
  parted: () =>
    msg(
      "The rules changed, and the game was replayed as far as they allow. The host can save the old game.",
    ),
  rule_fault: () => msg("A rule failed. The game is kept as it was just before."),
  bot_fault: () => msg("A bot cannot move. The host can give its seat to another player."),
  disk_fault: () => msg("The game cannot be saved on the host’s disk, so no move can be made."),
  other_script: () =>
    msg("The game has its Chinese in only one script, so everything is shown in it."),
  learning_first: () => msg("The bots are learning this game. They will play when they are ready."),
  untrained: () =>
    msg("The bots cannot learn this game, so they only search ahead. The host’s terminal says why."),
};
/** These report nothing wrong with the game. */
const MILD = ["learning_first", "untrained"];
/** For each notice that can be dismissed, the edition of the table in which it was. */
const dismissed = { parted: null, other_script: null, untrained: null };
let wasLearning = false;

/** This is no banner, since one that went away would move the table under a player's finger. */
function tellOfLearning(isLearning) {
  if (isLearning && !wasLearning)
    tell(msg("The bots are still learning this game. They get stronger as you play."));
  wasLearning = isLearning;
}

export function drawNotices(page) {
  const { host, edition } = page.table;
  tellOfLearning(page.table.notices.includes("learning"));
  const notices = page.table.notices.filter((code) => code !== "learning");
  const shown = notices.filter((code) =>
    code === "parted" ? dismissed[code] !== edition : (dismissed[code] ?? null) === null,
  );
  const told = Object.values(TOLD_UNDER_EVERYTHING).map((name) => host?.everything?.[name]);
  const offer = host?.offer?.id;
  if (!outdated(root, shown, host?.faults, host?.follows, told, offer, page.inspecting)) return;
  const follow = button("follow", msg("Use the game file’s rules"), () =>
    page.send({ type: "follow" }),
  );
  fill(
    root,
    shown.map((code) => notice(page, code)),
    ruleOffer(page, drawFault),
    host &&
      !host.follows &&
      !host.offer &&
      el(
        "div.notice.mild",
        {},
        el("p", {}, msg("This record is playing by the rules saved in it.")),
        follow,
      ),
  );
}

function notice(page, code) {
  const { host, edition } = page.table;
  const dismiss = () => {
    dismissed[code] = edition;
    drawNotices(page);
  };
  const isMild = MILD.includes(code);
  return el(
    isMild ? "div.notice.mild" : "div.notice",
    { "data-notice": code },
    el("p", {}, isMild ? HEADLINES[code]() : el("strong", {}, "⚠ ", HEADLINES[code]())),
    host && details(page, code),
    code in dismissed && button("dismiss", msgIn("button", "OK"), dismiss),
  );
}

function details(page, code) {
  const { faults, everything } = page.table.host;
  if (code === "file_fault") return el("div.faults", { tabindex: 0 }, faults.map(drawFault));
  const name = TOLD_UNDER_EVERYTHING[code];
  if (!name) return null;
  // Why a rule failed can give a card away, so the host has to ask.
  if (!everything)
    return button(`why ${code}`, msg("Show why (reveals every secret)"), () => page.inspect(true));
  const told = everything[name];
  if (!told) return null;
  const said = name === "parted" ? el("p", {}, withNames(told)) : drawFault(told);
  return el("div.faults", {}, said);
}

function drawFault({ file, line, message, hint, excerpt }) {
  const place =
    file && el("strong", {}, line ? msg("{file}, line {line}", { file, line }) : file, ": ");
  return [
    el("p", {}, place, el("span", {}, withNames(message))),
    excerpt && el("pre", { tabindex: 0 }, excerpt),
    hint && el("p.hint", {}, withNames(hint)),
  ];
}
