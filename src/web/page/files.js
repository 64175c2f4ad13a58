// What a student does with files: choose, start, open, rename, delete and download them.
import { zipSync } from "fflate";
import { button, byId, dialog, download, element, toast, warn } from "./dom.js";
import { showPart } from "./layout.js";
import { bytesOf, endingOf, folderOf, freePath, nameOf, sameBytes, textOf } from "./paths.js";
import { canPreview, enlarge } from "./pictures.js";
import { recall, remember } from "./settings.js";
import { offerLink } from "./share.js";
import WELCOME from "./welcome.lua";

const LARGEST_FILE = 256 << 20;
const MOST_LISTED = 500;
const TABLES = ["csv", "tsv", "arff", "xlsx"];

/** @param {number} bytes */
function sizeText(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export class Files {
  /** @type {(path: string) => void} */
  onShow = () => {};
  #store;
  #editor;
  #listTimer = 0;
  #menu = /** @type {HTMLSelectElement} */ (byId("file-name"));

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./editor.js").Editor} editor
   */
  constructor(store, editor) {
    this.#store = store;
    this.#editor = editor;
    store.onSaving = (state) => {
      byId("saved").textContent = { saving: "Saving", saved: "Saved", failed: "Not saved" }[state];
      if (state === "failed")
        warn("This browser is full, or will not keep files. Download your work before you leave.");
      if (state === "saved") warn("");
    };
    store.onConflict = (path, copy) => toast(`Another tab changed ${path} too. Its version is kept as ${copy}.`);
    addEventListener("beforeunload", (event) => store.hasUnsaved && !byId("trouble").hidden && event.preventDefault());
    this.#setUpButtons();
    this.#setUpOpening();
  }

  /** Shows the file that was open last, once the store is loaded. */
  start() {
    this.#store.listeners.push(() => (this.#listTimer ||= window.setTimeout(() => this.#refresh(), 100)));
    this.#edit(this.#isText(recall("file")) ? recall("file") : this.#someScript());
  }

  /** @param {string} path */
  show(path) {
    const bytes = this.#store.read(path);
    if (!bytes) return;
    if (canPreview(path, bytes)) {
      enlarge(path, bytes);
    } else if (this.#isText(path)) {
      this.#edit(path);
      showPart("code");
    } else {
      const hint = endingOf(path) === "lua" ? "Save it as UTF-8, and open it again." : "Scripts can still read it.";
      toast(`${nameOf(path)} is too large for the editor, or is not UTF-8 text. ${hint}`);
    }
  }

  /**
   * Puts a new script in the editor, overwriting nothing.
   * @param {string} name
   * @param {string} code
   */
  addScript(name, code) {
    this.show(this.#store.add(name, bytesOf(code)));
    this.#editor.view.focus();
  }

  /** @param {string} path */
  download(path) {
    download(nameOf(path), this.#store.read(path) ?? new Uint8Array());
  }

  #setUpButtons() {
    const store = this.#store;
    this.#menu.onchange = () => this.show(this.#menu.value);
    byId("new").onclick = async () => {
      const offered = freePath("script.lua", (path) => store.isTaken(path));
      const path = await this.#askForName("New script", offered, "Create");
      if (path) this.addScript(path, "");
    };
    byId("download").onclick = () => this.download(this.#editor.path);
    byId("share").onclick = () => offerLink(this.#editor.path, store.read(this.#editor.path) ?? new Uint8Array());
    byId("files-zip").onclick = () => {
      const files = Object.fromEntries([...store.files].map(([path, file]) => [path, file.bytes]));
      download("moonlab-files.zip", zipSync(files));
    };
  }

  #setUpOpening() {
    const chooser = /** @type {HTMLInputElement} */ (byId("chooser"));
    byId("open").onclick = byId("files-open").onclick = () => chooser.click();
    chooser.onchange = async () => {
      const chosen = [...(chooser.files ?? [])];
      chooser.value = "";
      await this.#openAll(chosen);
    };
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    /** @param {DragEvent} event */
    const drop = (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      this.#openAll([...event.dataTransfer.files]);
    };
    addEventListener("drop", drop, true);
  }

  /** @param {File[]} chosen They go beside the script in the editor, which can then read them by name. */
  async #openAll(chosen) {
    const folder = folderOf(this.#editor.path);
    for (const file of chosen) {
      if (file.size > LARGEST_FILE) {
        toast(`${file.name} is larger than the 256 MB that a file may have here.`);
        continue;
      }
      const buffer = await file.arrayBuffer().catch(() => toast(`${file.name} cannot be read. Is it a folder?`));
      if (buffer) await this.#open(folder ? `${folder}/${file.name}` : file.name, new Uint8Array(buffer));
    }
  }

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  async #open(path, bytes) {
    const there = this.#store.read(path);
    if (there && !sameBytes(there, bytes)) {
      const choice = await dialog(`There is a ${nameOf(path)} here already`, [], ["Keep both", "Replace it", "Cancel"]);
      if (choice === "Replace it") this.#store.write(path, bytes);
      else if (choice !== "Keep both") return;
    }
    const added = this.#store.add(path, bytes);
    const quoted = `"${nameOf(added).replace(/["\\]/g, "\\$&")}"`;
    if (endingOf(added) === "lua") return this.show(added);
    if (!TABLES.includes(endingOf(added))) return toast(`Your scripts can now read ${quoted}.`);
    const code = `local rows = data.read(${quoted})\nprint(rows)\nprint(rows:describe())\n`;
    const start = button("Start a script", () => this.addScript(added.replace(/\.\w+$/, ".lua"), code));
    toast(`Read it with data.read(${quoted}).`, start);
  }

  /**
   * @param {string} title
   * @param {string} offered A name with no ending is given this one's.
   * @param {string} verb
   */
  async #askForName(title, offered, verb) {
    const field = element("input", { value: offered, ariaLabel: "Name", spellcheck: false, autocapitalize: "off" });
    field.onfocus = () => field.setSelectionRange(offered.lastIndexOf("/") + 1, offered.lastIndexOf("."));
    const complaint = element("p", { className: "complaint", role: "alert" });
    while ((await dialog(title, [field, complaint], [verb, "Cancel"])) === verb) {
      const typed = field.value.trim();
      const path = endingOf(typed) || !endingOf(offered) ? typed : `${typed}.${endingOf(offered)}`;
      if (path === offered && this.#store.read(path)) break;
      if (path.split("/").some((part) => !/^[^.\\:*?"<>|][^\\:*?"<>|]{0,99}$/.test(part))) {
        complaint.textContent = 'A name cannot be empty, begin with a dot, or hold any of \\ : * ? " < > |';
      } else if (this.#store.isTaken(path) || this.#store.paths().some((file) => path.startsWith(`${file}/`))) {
        complaint.textContent = "That name is taken.";
      } else {
        return path;
      }
    }
    return null;
  }

  /** @param {string} path */
  async #rename(path) {
    const renamed = await this.#askForName(`Rename ${nameOf(path)}`, path, "Rename");
    const bytes = this.#store.read(path);
    if (!renamed || !bytes) return;
    this.#store.write(renamed, bytes);
    if (this.#editor.path === path) this.#edit(renamed);
    this.#store.write(path, null);
  }

  /** @param {string} path */
  #delete(path) {
    const bytes = this.#store.read(path);
    if (!bytes) return;
    this.#store.write(path, null);
    const undo = button("Undo", () => this.#store.add(path, bytes));
    toast(`${nameOf(path)} is deleted.`, undo);
    undo.focus();
  }

  /** @param {string} path */
  #isText(path) {
    const bytes = this.#store.read(path);
    return bytes !== undefined && textOf(bytes) !== null;
  }

  #someScript() {
    const script = this.#store.paths().find((path) => endingOf(path) === "lua" && this.#isText(path));
    return script ?? this.#store.add("main.lua", bytesOf(WELCOME));
  }

  /** @param {string} path */
  #edit(path) {
    this.#editor.open(path);
    remember("file", path);
    this.#refresh();
    this.onShow(path);
  }

  #refresh() {
    this.#listTimer = 0;
    const current = this.#editor.path;
    if (!this.#isText(current) && !this.#editor.view.hasFocus) return this.#edit(this.#someScript());
    const paths = this.#store.paths().slice(0, MOST_LISTED);
    const offered = new Set([...paths.filter((path) => endingOf(path) === "lua"), current]);
    this.#menu.replaceChildren(...[...offered].map((path) => new Option(path, path, false, path === current)));
    const unlisted = this.#store.files.size - paths.length;
    const list = byId("file-list");
    const focused = list.contains(document.activeElement) && document.activeElement?.textContent;
    list.replaceChildren(...paths.map((path) => this.#row(path)), unlisted > 0 ? `and ${unlisted} more` : "");
    if (focused) [...list.querySelectorAll("button")].find((name) => name.textContent === focused)?.focus();
  }

  /** @param {string} path */
  #row(path) {
    return element(
      "li",
      { className: path === this.#editor.path ? "current" : "" },
      button(path, () => this.show(path), { style: "quiet name" }),
      element("span", { className: "soft" }, sizeText(this.#store.read(path)?.length ?? 0)),
      button("", () => this.download(path), { icon: "download", style: "quiet", hint: `Download ${path}` }),
      button("", () => this.#rename(path), { icon: "pencil", style: "quiet", hint: `Rename ${path}` }),
      button("", () => this.#delete(path), { icon: "erase", style: "quiet", hint: `Delete ${path}` }),
    );
  }
}
