// The line to the server. Every request gets one reply, even if the line drops.

const NO_SUCH_TABLE = 4404;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 4000;
const OFFLINE = { type: "refused", reason: "offline" };

export class Connection {
  #listener;
  #socket = null;
  #awaited = new Map();
  #lastId = 0;
  #wait = FIRST_WAIT_MS;
  /** Goes back with each of the host's requests, so that the server can refuse a repeat. */
  #stamp;

  /** `listener` has `lang()`, `onTable(message)` and `onState("open" | "lost" | "gone")`. */
  constructor(listener) {
    this.#listener = listener;
  }

  open() {
    const address = new URL(`${location.pathname}/socket`, location.href);
    address.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    const lang = this.#listener.lang();
    if (lang) address.searchParams.set("lang", lang);
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () => this.#listener.onState("open");
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = (event) => this.#closed(event.code);
  }

  /** Nothing is sent twice: after a drop, the next table shows whether a move counted. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return Promise.resolve(OFFLINE);
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ ...message, id, seen: this.#stamp }));
    return new Promise((resolve) => this.#awaited.set(id, resolve));
  }

  #receive(message) {
    this.#wait = FIRST_WAIT_MS;
    if (message.type === "table") {
      this.#stamp = message.host?.stamp;
      return this.#listener.onTable(message);
    }
    // A request that could not be read is refused without its id. Replies come in order.
    const id = message.id ?? this.#awaited.keys().next().value;
    this.#awaited.get(id)?.(message);
    this.#awaited.delete(id);
  }

  #closed(code) {
    for (const resolve of this.#awaited.values()) resolve(OFFLINE);
    this.#awaited.clear();
    this.#listener.onState(code === NO_SUCH_TABLE ? "gone" : "lost");
    if (code === NO_SUCH_TABLE) return;
    setTimeout(() => this.open(), this.#wait);
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
  }
}

/** A request under this page's link, answered in the same form as one on the socket. */
export async function request(path, options) {
  try {
    const address = new URL(`${location.pathname}/${path}`, location.href);
    if (!address.searchParams.has("lang")) {
      address.searchParams.set("lang", document.documentElement.lang);
    }
    const response = await fetch(address, options);
    return response.ok ? { type: "ok", response } : { type: "refused", ...(await response.json()) };
  } catch {
    return OFFLINE;
  }
}
