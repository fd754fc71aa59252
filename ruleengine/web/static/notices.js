// The banner: faults in the rules, and what became of the game when they changed.

import { button, byId, el, fill, outdated } from "./dom.js";
import { withNames } from "./rules.js";
import { knows, t } from "./words.js";

const root = byId("notices");
const TOLD_UNDER_EVERYTHING = { rule_fault: "fault", bot_fault: "fault", parted: "parted" };
let dismissed = null;

export function drawNotices(page) {
  const { notices, host, edition } = page.table;
  const shown = notices.filter((code) => code !== "parted" || dismissed !== edition);
  const { fault, parted } = host?.everything ?? {};
  if (!outdated(root, shown, host?.faults, host?.follows, fault, parted, page.inspecting)) return;
  const follow = button("follow", t("follow"), () => page.send({ type: "follow" }));
  fill(
    root,
    shown.map((code) => notice(page, code)),
    host && !host.follows && el("div.notice.mild", {}, el("p", {}, t("own_rules")), follow),
  );
}

function notice(page, code) {
  const { host, edition } = page.table;
  const dismiss = () => {
    dismissed = edition;
    drawNotices(page);
  };
  return el(
    "div.notice",
    { "data-notice": code },
    el("p", {}, el("strong", {}, `⚠ ${knows(code) ? t(code) : code}`)),
    host && details(page, code),
    code === "parted" && button("dismiss", t("dismiss"), dismiss),
  );
}

function details(page, code) {
  const { faults, everything } = page.table.host;
  if (code === "file_fault") return el("div.faults", { tabindex: 0 }, faults.map(drawFault));
  const name = TOLD_UNDER_EVERYTHING[code];
  if (!name) return null;
  // Why a rule failed can give a card away, so the host has to ask.
  if (!everything) return button(`why ${code}`, t("show_why"), () => page.inspect(true));
  const told = everything[name];
  if (!told) return null;
  const said = name === "fault" ? drawFault(told) : el("p", { lang: "en" }, withNames(told));
  return el("div.faults", {}, said);
}

function drawFault({ file, line, message, hint, excerpt }) {
  const place = file && el("strong", {}, line ? t("file_line", { file, line }) : file, ": ");
  return [
    el("p", {}, place, el("span", { lang: "en" }, withNames(message))),
    excerpt && el("pre", { tabindex: 0 }, excerpt),
    hint && el("p.hint", { lang: "en" }, withNames(hint)),
  ];
}
