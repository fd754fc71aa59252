// Files that the server makes for the viewer to keep.

import { request } from "./connection.js";
import { el } from "./dom.js";
import { accepted } from "./overlays.js";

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
