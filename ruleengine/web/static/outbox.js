// Notes and ratings on their way to the server. Each outlasts a lost connection and a reload,
// and is sent again until it is answered: the server takes a repeat as one.

import { accepted } from "./overlays.js";
import { recall, remember } from "./storage.js";

export class Outbox {
  #send;
  #onRefused;
  #waiting = recall("outbox", []);
  #sending = Promise.resolve();

  /** `send(message)` gives the reply. `onRefused(message)` gives the writer their words back. */
  constructor(send, onRefused) {
    [this.#send, this.#onRefused] = [send, onRefused];
  }

  /** Gives "ok", "refused", or "waiting" if there is no connection. */
  async post(message) {
    const letter = { message, fate: "waiting" };
    this.#keep([...this.#waiting, letter]);
    await this.flush();
    return letter.fate;
  }

  flush() {
    this.#sending = this.#sending.then(() => this.#sendAll());
    return this.#sending;
  }

  async #sendAll() {
    while (this.#waiting.length) {
      const [letter] = this.#waiting;
      const reply = await this.#send(letter.message);
      if (reply.reason === "offline") return;
      letter.fate = reply.type;
      this.#keep(this.#waiting.slice(1));
      if (reply.type !== "ok") this.#onRefused(letter.message);
      accepted(reply);
    }
  }

  #keep(waiting) {
    this.#waiting = waiting;
    remember("outbox", waiting);
  }
}
