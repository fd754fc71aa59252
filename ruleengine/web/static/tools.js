// The host's tools: records, scenarios, earlier courses of the game, and other tables.

import { request } from "./connection.js";
import { button, el, field, fill, outdated } from "./dom.js";
import { accepted, closeDialog, openDialog, tell } from "./overlays.js";
import { joined, t } from "./words.js";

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

export function openTools(page) {
  openDialog(t("tools"), (body) => {
    const { kept, tables } = page.table.host;
    if (!outdated(body, kept, tables, page.inspecting)) return;
    const tool = (control, hint) => el("div.tool", {}, control, el("p.hint", {}, t(hint)));
    const leaving = (key, act) =>
      button(key, t(key), () => {
        closeDialog();
        act();
      });
    const seeing = page.inspecting ? "stop_seeing" : "see_everything";
    fill(
      body,
      tool(leaving(seeing, () => page.inspect(!page.inspecting)), "see_everything_hint"),
      tool(button("record", t("save_record"), () => download("record")), "save_record_hint"),
      tool(recordOpener(page), "open_record_hint"),
      tool(button("scenario", t("save_scenario"), () => openScenario(page)), "scenario_hint"),
      tool(leaving("deal_again", () => page.send({ type: "again" })), "deal_again_hint"),
      tool(leaving("new_game", () => page.setUpAnother()), "new_game_hint"),
      listing("kept", kept.map((course) => keptCourse(page, course))),
      listing("other_tables", tables.map((table) => otherTable(page, table)).filter(Boolean)),
    );
  });
}

function listing(title, items) {
  return items.length > 0 && [el("h3", {}, t(title)), el("ul.listing", {}, items)];
}

function recordOpener(page) {
  const onchange = async () => {
    const [body] = input.files;
    const reply = body && accepted(await request("open", { method: "POST", body }));
    input.value = "";
    if (reply) page.goTo((await reply.response.json()).link);
  };
  const input = el("input", { type: "file", hidden: true, onchange });
  return [button("open", t("open_record"), () => input.click()), input];
}

function keptCourse(page, { id, why, time }) {
  const when = new Date(time).toLocaleString(document.documentElement.lang);
  const restore = async () => (await page.send({ type: "restore", kept: id })) && closeDialog();
  return el(
    "li.row",
    {},
    el("span", {}, t(`kept_${why}`), " ", el("small", {}, when)),
    button(`restore ${id}`, t("restore"), restore),
    button(`save ${id}`, t("download"), () => download(`record?kept=${id}`)),
  );
}

function otherTable(page, { id, link, title, names, over }) {
  if (id === page.table.host.table) return null;
  return el(
    "li.row",
    {},
    el("span", {}, `${id}. ${title} · ${joined(names)}`, over && ` · ${t("game_over")}`),
    button(`go ${id}`, t("go_there"), () => page.goTo(link)),
    button(`close ${id}`, t("close_table"), () => page.send({ type: "close", table: id })),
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
    tell(t("saved_in", { file: reply.file }));
  };
  const copy = el("button", {}, t("download"));
  const buttons = el("div.row", {}, el("button.primary", {}, t("save_with_game")), copy);
  const hint = el("p.hint", {}, t("scenario_hint"));
  const form = el("form.stack", { onsubmit }, hint, field(t("scenario_name"), name), buttons);
  openDialog(t("save_scenario"), (body) => outdated(body) && fill(body, form));
  name.focus();
}
