// The host's tools: records, scenarios, earlier courses of the game, and other tables.

import { request } from "./connection.js";
import { button, el, field, fill, outdated } from "./dom.js";
import "./double_clicks.js";
import { download } from "./downloads.js";
import { playtestsHint } from "./feedback.js";
import { msg, msgIn } from "./i18n.js";
import { otherGames } from "./other_games.js";
import { accepted, closeDialog, openDialog, tell } from "./overlays.js";

export function openTools(page) {
  openDialog(msg("Host’s tools"), (body) => {
    const { kept, tables, same_deal: sameDeal } = page.table.host;
    if (!outdated(body, kept, tables, sameDeal, page.inspecting)) return;
    const tool = (control, hint) => el("div.tool", {}, control, el("p.hint", {}, hint));
    const leaving = (key, label, act) =>
      button(key, label, () => {
        closeDialog();
        act();
      });
    const seeing = page.inspecting ? msg("Hide secrets") : msg("See everything");
    fill(
      body,
      tool(
        leaving("inspect", seeing, () => page.inspect(!page.inspecting)),
        msg(
          "Every secret, and the line of the rule that is asking. Step back and forward, and play on from any move.",
        ),
      ),
      tool(
        button("record", msg("Save the record"), () => download("record")),
        msg("The whole game in one file. It holds every secret."),
      ),
      tool(recordOpener(page), msg("It opens at a table of its own. This game is kept.")),
      tool(
        button("scenario", msg("Save as a scenario…"), () => openScenario(page)),
        msg("The position on show becomes a test of the rules, which “ruleengine test” runs."),
      ),
      tool(
        leaving("deal_again", msg("Start again"), () => page.send({ type: "again" })),
        msg("A new deal, with the same seats and links. You can come back to this one."),
      ),
      tool(
        leaving("new_game", msg("New table"), () => page.setUpAnother()),
        msg("With other players or options."),
      ),
      playtestsHint(page.table),
      otherGames(page, () => openTools(page)),
    );
  });
}

function recordOpener(page) {
  const onchange = async () => {
    const [body] = input.files;
    const path = `open?seen=${page.table.host.stamp}`;
    const reply = body && accepted(await request(path, { method: "POST", body }));
    input.value = "";
    if (reply) page.goTo((await reply.response.json()).link);
  };
  const input = el("input", { type: "file", hidden: true, onchange });
  return [button("open", msg("Open a record…"), () => input.click()), input];
}

export function openScenario(page) {
  const name = el("input", { required: true, maxlength: 80, autocomplete: "off" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const asked = { name: name.value.trim(), ...(page.at !== null && { at: page.at }) };
    if (event.submitter === copy) return download(`scenario?${new URLSearchParams(asked)}`);
    const reply = await page.send({ type: "scenario", at: null, ...asked });
    if (!reply) return;
    closeDialog();
    tell(msg("Saved in {file}", { file: reply.file }));
  };
  const copy = el("button", {}, msgIn("button", "Download"));
  const buttons = el("div.row", {}, el("button.primary", {}, msg("Save beside the game")), copy);
  const hint = el(
    "p.hint",
    {},
    msg("The position on show becomes a test of the rules, which “ruleengine test” runs."),
  );
  const form = el(
    "form.stack",
    { onsubmit },
    hint,
    field(msg("Name of the scenario"), name),
    buttons,
  );
  openDialog(msg("Save as a scenario…"), (body) => outdated(body) && fill(body, form));
  name.focus();
}
