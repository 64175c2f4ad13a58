// The handouts that the lecturer has added to the site. Each is unpacked into a folder of its own.
import { sameBytes } from "./paths.js";
import { fetchJson } from "./site.js";

/** @typedef {{ name: string, title: string, submission: string }} Listed */
/** @typedef {Listed & { brief: string, files: Record<string, string> }} Handout Its files are in base 64. */

export class Assignments {
  /** @type {Promise<Listed[]>} A site may have none. */
  listed = fetchJson("handouts/index.json").catch(() => []);
  #store;
  #console;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./console.js").Console} console
   */
  constructor(store, console) {
    this.#store = store;
    this.#console = console;
  }

  /**
   * @param {string} name
   * @returns {Promise<Handout>}
   */
  fetch(name) {
    return fetchJson(`handouts/${encodeURIComponent(name)}.json`);
  }

  /** @param {string} path Of a student's file. */
  async holding(path) {
    return (await this.listed).find(({ name }) => path.startsWith(`${name}/`));
  }

  /**
   * Brings the questions up to date, and never touches the file to hand in. Any other that differs is kept beside the
   * new one, since the student may have changed it.
   * @param {Handout} handout
   * @returns {string} The path of the file to hand in.
   */
  unpack(handout) {
    for (const [name, encoded] of Object.entries(handout.files)) {
      const [path, bytes] = [`${handout.name}/${name}`, Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))];
      const there = this.#store.read(path);
      if (there && (name === handout.submission || sameBytes(there, bytes))) continue;
      this.#store.write(path, bytes);
      if (there) this.#store.add(path, there);
    }
    return `${handout.name}/${handout.submission}`;
  }

  /** @param {Listed} assignment */
  async mark({ name, submission }) {
    // Without a connection, the questions that were unpacked before still serve.
    const handout = await this.fetch(name).catch(() => null);
    if (handout) this.unpack(handout);
    return this.#console.mark(name, submission);
  }
}
