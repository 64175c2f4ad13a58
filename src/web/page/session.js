// One Lua state in a worker of its own. All that it sends may come from a script, so the page treats it as data.

/** @typedef {import("../runtime/messages.js").Job} Job */
/** @typedef {import("../runtime/messages.js").Query} Query */
/** @typedef {import("../runtime/messages.js").Report} Report */

export class Session {
  /** @type {(report: Report) => void} */
  onReport = () => {};
  /** @type {string[]} The names of the manual's examples that have run here, in order. */
  examples = [];
  ended = false;

  #worker = new Worker(`worker.js?${BUILD}`);
  /** @type {Map<string, Uint8Array>} What the worker holds of each file. */
  #sent = new Map();
  /** @type {Map<number, (answer: any) => void>} */
  #queries = new Map();
  #queryCount = 0;

  /** @param {Promise<WebAssembly.Module>} program */
  constructor(program) {
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => this.#crash(event.message ?? "worker.js could not be loaded");
    program.then(
      (module) => this.#worker.postMessage({ kind: "start", module }),
      (error) => this.#crash(String(error)),
    );
  }

  /**
   * Sends a message, after the files that have changed since the last one.
   * @param {import("../runtime/messages.js").Order} order
   * @param {import("./store.js").Store} store
   */
  send(order, store) {
    /** @type {[string, Uint8Array | null][]} */
    const files = [];
    for (const path of new Set([...this.#sent.keys(), ...store.files.keys()])) {
      const bytes = store.read(path) ?? null;
      if (bytes !== this.#sent.get(path)) files.push([path, bytes]);
    }
    for (const [path, bytes] of files) this.#note(path, bytes);
    this.#worker.postMessage({ kind: "files", files });
    this.#worker.postMessage(order);
  }

  /**
   * @param {Query} query
   * @returns {Promise<any>} Null when there is no answer.
   */
  ask(query) {
    if (this.ended) return Promise.resolve(null);
    const id = ++this.#queryCount;
    this.#worker.postMessage({ kind: "query", id, query });
    return new Promise((resolve) => this.#queries.set(id, resolve));
  }

  end() {
    this.ended = true;
    this.#worker.terminate();
    for (const resolve of this.#queries.values()) resolve(null);
  }

  /**
   * @param {string} path
   * @param {Uint8Array | null} bytes
   */
  #note(path, bytes) {
    if (bytes) this.#sent.set(path, bytes);
    else this.#sent.delete(path);
  }

  /** @param {string} reason */
  #crash(reason) {
    this.#receive({ kind: "crashed", reason });
  }

  /** @param {Report} report */
  #receive(report) {
    if (this.ended) return;
    if (report.kind === "answer") {
      this.#queries.get(report.id)?.(report.answer);
      this.#queries.delete(report.id);
      return;
    }
    if (report.kind === "file") this.#note(report.path, report.bytes);
    if (report.kind === "crashed" || report.kind === "exited") this.end();
    this.onReport(report);
  }
}
