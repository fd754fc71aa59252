// The host's tools: records, scenarios, earlier courses of the game, and other tables.

import { request } from "./connection.js";
import { button, el, field, fill, outdated } from "./dom.js";
import { joined, msg, msgIn } from "./i18n.js";
import { accepted, closeDialog, openDialog, tell } from "./overlays.js";

/** Fetched first, so that a refusal is shown on the page and not saved as a file. */
export async function download(path) {
  const reply = accepted(await request(path));
  if (!reply) return;
  const disposition = reply.response.headers.get("content-disposition") ?? "";
  const encoded = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1];
  const name = encoded ? decodeURIComponent(encoded) : /filename="(.+?)"/.exec(disposition)?.[1];
  const href = URL.createObjectURL(await reply.response.blob());
  el("a", { href, download: name ?? "" }).click();
  URL.revokeObjectURL(href);
}

const KEPT_BECAUSE = {
  branch: () => msg("Before going back"),
  reload: () => msg("Before the rules changed"),
  again: () => msg("Before starting again"),
  restore: () => msg("Before returning to another"),
};

export function openTools(page) {
  openDialog(msg("Host’s tools"), (body) => {
    const { kept, tables } = page.table.host;
    if (!outdated(body, kept, tables, page.inspecting)) return;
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
      listing(
        msg("Earlier games at this table"),
        kept.map((course) => keptCourse(page, course)),
      ),
      listing(msg("Other tables"), tables.map((table) => otherTable(page, table)).filter(Boolean)),
    );
  });
}

function listing(title, items) {
  return items.length > 0 && [el("h3", {}, title), el("ul.listing", {}, items)];
}

function recordOpener(page) {
  const onchange = async () => {
    const [body] = input.files;
    const reply = body && accepted(await request("open", { method: "POST", body }));
    input.value = "";
    if (reply) page.goTo((await reply.response.json()).link);
  };
  const input = el("input", { type: "file", hidden: true, onchange });
  return [button("open", msg("Open a record…"), () => input.click()), input];
}

function keptCourse(page, { id, why, time }) {
  const when = new Date(time).toLocaleString(document.documentElement.lang);
  const restore = async () => (await page.send({ type: "restore", kept: id })) && closeDialog();
  return el(
    "li.row",
    {},
    el("span", {}, KEPT_BECAUSE[why](), " ", el("small", {}, when)),
    button(`restore ${id}`, msg("Return to it"), restore),
    button(`save ${id}`, msgIn("button", "Download"), () => download(`record?kept=${id}`)),
  );
}

function otherTable(page, { id, link, title, names, over }) {
  if (id === page.table.host.table) return null;
  return el(
    "li.row",
    {},
    el(
      "span",
      {},
      `${id}. ${title} · ${joined(names)}`,
      over && [" · ", msgIn("web page", "Game over")],
    ),
    button(`go ${id}`, msgIn("button", "Go there"), () => page.goTo(link)),
    button(`close ${id}`, msg("Close the table"), () => page.send({ type: "close", table: id })),
  );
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
