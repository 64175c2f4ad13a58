// The student's files. They are held in memory, kept in IndexedDB, and shared with the site's other tabs.
import { openDB } from "idb";
import { bytesOf, freePath, sameBytes } from "./paths.js";
import { recall, remember, SITE } from "./settings.js";

/** @typedef {{ bytes: Uint8Array, revision: number, writer: number }} StoredFile */
/** @typedef {{ text: string, base: number | undefined, writer: number }} Draft */

const THIS_TAB = Math.random();
const LARGEST_DRAFT = 200_000;

export class Store {
  /** @type {Map<string, StoredFile>} */
  files = new Map();
  /** @type {((path: string) => void)[]} Each hears of every file that is written or removed. */
  listeners = [];
  /** @type {(state: "saving" | "saved" | "failed") => void} */
  onSaving = () => {};
  /** @type {(path: string, copy: string) => void} */
  onConflict = () => {};

  /** @type {import("idb").IDBPDatabase | undefined} */
  #database;
  /** @type {Map<string, number | undefined>} The revision of each file that this tab last saw in the database. */
  #bases = new Map();
  /** @type {Set<string>} */
  #unsaved = new Set();
  #saving = false;
  #tabs = new BroadcastChannel(SITE);

  async open() {
    try {
      const database = await openDB(SITE, 1, { upgrade: (created) => created.createObjectStore("files") });
      this.#database = database;
      this.#tabs.onmessage = ({ data }) => this.#load(data);
      await this.#load(/** @type {string[]} */ (await database.getAllKeys("files")));
    } catch {
      this.onSaving("failed");
    }
    await this.#recoverDrafts();
  }

  get hasUnsaved() {
    return this.#unsaved.size > 0;
  }

  paths() {
    return [...this.files.keys()].sort((a, b) => +a.includes("/") - +b.includes("/") || a.localeCompare(b));
  }

  /** @param {string} path */
  read(path) {
    return this.files.get(path)?.bytes;
  }

  /**
   * Whether a file or a folder has this path.
   * @param {string} path
   */
  isTaken(path) {
    return this.files.has(path) || [...this.files.keys()].some((other) => other.startsWith(`${path}/`));
  }

  /**
   * @param {string} path
   * @param {Uint8Array | null} bytes Null removes the file.
   * @param {number} [writer]
   */
  write(path, bytes, writer = THIS_TAB) {
    this.#set(path, bytes ? { bytes, revision: Math.random(), writer } : undefined);
    this.#unsaved.add(path);
    this.#save();
  }

  /**
   * Writes under a name that overwrites nothing, and gives that name.
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  add(path, bytes) {
    const free = freePath(path, (other) => {
      const there = this.read(other);
      return there ? !sameBytes(there, bytes) : this.isTaken(other);
    });
    this.write(free, bytes);
    return free;
  }

  /**
   * Writes what was typed. A closing tab may abandon its transaction, so a draft goes to localStorage at once.
   * @param {string} path
   * @param {string} text
   */
  edit(path, text) {
    const draft = { text, base: this.#bases.get(path), writer: THIS_TAB };
    this.#setDraft(path, text.length <= LARGEST_DRAFT ? draft : undefined);
    this.write(path, bytesOf(text));
  }

  /**
   * @param {string} path
   * @param {Draft | undefined} draft
   */
  #setDraft(path, draft) {
    remember("drafts", { ...recall("drafts"), [path]: draft });
  }

  async #recoverDrafts() {
    for (const [path, draft] of Object.entries(/** @type {Record<string, Draft>} */ (recall("drafts") ?? {}))) {
      this.#bases.set(path, draft.base);
      this.write(path, bytesOf(draft.text), draft.writer);
    }
  }

  /**
   * @param {string} path
   * @param {StoredFile | undefined} file
   */
  #set(path, file) {
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    for (const listener of this.listeners) listener(path);
  }

  /** @param {string[]} paths */
  async #load(paths) {
    const files = await Promise.all(paths.map((path) => this.#database?.get("files", path)));
    paths.forEach((path, i) => {
      if (this.#unsaved.has(path)) return;
      this.#bases.set(path, files[i]?.revision);
      this.#set(path, files[i]);
    });
  }

  async #save() {
    if (this.#saving) return;
    this.#saving = true;
    this.onSaving("saving");
    try {
      while (this.hasUnsaved) await this.#saveBatch();
      this.onSaving("saved");
    } catch {
      this.onSaving("failed");
    }
    this.#saving = false;
  }

  /** Small files go first and each goes by itself, so that a file too large to keep costs no other. */
  async #saveBatch() {
    const sizeOf = (/** @type {string} */ path) => this.read(path)?.length ?? 0;
    for (const path of [...this.#unsaved].sort((a, b) => sizeOf(a) - sizeOf(b))) {
      const file = this.files.get(path);
      const copy = await this.#commit(path, file);
      this.#bases.set(path, file?.revision);
      if (this.files.get(path) === file) {
        this.#unsaved.delete(path);
        this.#setDraft(path, undefined);
      }
      this.#tabs.postMessage(copy ? [path, copy] : [path]);
      if (copy) {
        await this.#load([copy]);
        this.onConflict(path, copy);
      }
    }
  }

  /**
   * @param {string} path
   * @param {StoredFile | undefined} file
   * @returns {Promise<string | undefined>} Where another tab's version went, if this tab had not seen it.
   */
  async #commit(path, file) {
    if (!this.#database) throw new Error("There is no database.");
    const { store, done } = this.#database.transaction("files", "readwrite");
    const change = async () => {
      /** @type {StoredFile | undefined} */
      const theirs = await store.get(path);
      const isUnseen = theirs && theirs.revision !== this.#bases.get(path) && theirs.writer !== file?.writer;
      let copy;
      if (isUnseen && !(file && sameBytes(theirs.bytes, file.bytes))) {
        const stored = await store.getAllKeys();
        copy = freePath(path, (other) => stored.includes(other) || this.isTaken(other));
        await store.put(theirs, copy);
      }
      await (file ? store.put(file, path) : store.delete(path));
      return copy;
    };
    return (await Promise.all([change(), done]))[0];
  }
}
