// The Learn panel: the contents, the manual, the lessons and the briefs. The address after # says which shows.
import { button, byId, dialog, element, icon } from "./dom.js";
import { coloured } from "./language.js";
import { hideCode } from "./layout.js";
import { fetchJson } from "./site.js";

/** @typedef {import("../tools/manual.js").Contents} Contents */

const MOST_FOUND = 40;

/**
 * @param {string} href
 * @param {string} title
 * @param {string} [detail]
 */
function entry(href, title, detail = "") {
  const link = element("a", { href }, element("b", {}, title), element("span", { className: "soft" }, detail));
  return element("li", {}, link);
}

/**
 * @param {HTMLElement[]} entries
 * @param {string} [style]
 */
const list = (entries, style = "") => element("ul", { className: `entries ${style}` }, ...entries);

/** @param {HTMLImageElement} image The panel may be too narrow for its words to be read. */
function makeEnlargeable(image) {
  if (image.closest("a")) return;
  const enlarge = () => dialog(image.alt, [element("img", { src: image.src, alt: "" })], ["Close"], "large");
  const holder = button("", enlarge, { style: "picture" });
  holder.title = "Enlarge";
  image.replaceWith(holder);
  holder.append(image);
}

export class Guide {
  #pane = byId("learn");
  /** @type {Promise<Contents>} */
  #contents = fetchJson("contents.json");
  /** @type {Map<string, number>} How far down each page was read. */
  #scrolled = new Map();
  #address = "";
  #console;
  #files;
  #assignments;

  /**
   * @param {import("./console.js").Console} console
   * @param {import("./files.js").Files} files
   * @param {import("./assignments.js").Assignments} assignments
   */
  constructor(console, files, assignments) {
    this.#console = console;
    this.#files = files;
    this.#assignments = assignments;
  }

  /** @param {string} address Such as "manual/search:heuristics", "lesson/tour" or "assignment/search". */
  async show(address) {
    this.#scrolled.set(this.#address, this.#pane.scrollTop);
    this.#address = address;
    const [, kind, name, heading] = /^(\w*)\/?([^:]*):?(.*)$/s.exec(address) ?? [];
    const missing = element("p", {}, "This page is not on the site, or the connection is lost.");
    const content = await this.#page(kind, name).catch(() => [missing]);
    if (address !== this.#address) return;
    const hadFocus = this.#pane.contains(document.activeElement);
    const back = element("nav", {}, element("a", { href: "#" }, icon("back"), "Contents"));
    this.#pane.replaceChildren(kind ? back : "", element("article", {}, ...content));
    this.#pane.scrollTop = this.#scrolled.get(address) ?? 0;
    if (heading) this.#pane.querySelector(`[data-heading="${CSS.escape(decodeURI(heading))}"]`)?.scrollIntoView();
    if (hadFocus) this.#pane.focus({ preventScroll: true });
  }

  /**
   * @param {string} kind
   * @param {string} name
   * @returns {Promise<Node[]>}
   */
  async #page(kind, name) {
    if (kind === "lesson" && /^[\w-]+$/.test(name)) return this.#lesson(name);
    if (kind === "assignment") return this.#brief(decodeURIComponent(name));
    if (kind === "manual" && /^[\w/-]+$/.test(name)) {
      const page = this.#prose((await fetchJson(`manual/${name}.json`)).html);
      this.#addRunButtons(page, name);
      return [page];
    }
    return this.#home();
  }

  async #home() {
    const [{ lessons, manual }, assignments] = await Promise.all([this.#contents, this.#assignments.listed]);
    const first = [
      entry("#manual/tutorial", "Tutorial", "Your first hour: a puzzle, a game, a tree and a net."),
      entry("#manual/browser", "How this page works", "Files, keys, and what differs in a browser."),
    ];
    const briefs = assignments.map(({ name, title }) => entry(`#assignment/${encodeURIComponent(name)}`, title));
    const all = element("div", {}, list(first, "cards"));
    if (briefs.length > 0) all.append(element("h2", {}, "Assignments"), list(briefs, "cards"));
    all.append(element("h2", {}, "Lessons"));
    for (const part of lessons) {
      const entries = part.lessons.map(({ name, summary }) => entry(`#lesson/${name}`, name, summary));
      all.append(element("h3", {}, part.title), list(entries));
    }
    const pages = manual.filter(({ name }) => !name.startsWith("reference/"));
    all.append(element("h2", {}, "Manual"), list(pages.map(({ name, title }) => entry(`#manual/${name}`, title))));
    return [element("h1", {}, "Learn AI by running it"), ...this.#searchBox(all), all];
  }

  /** @param {HTMLElement} usual What the matches stand in for. */
  #searchBox(usual) {
    const words = "Search the lessons and the manual";
    const [field, found] = [element("input", { type: "search", placeholder: words, ariaLabel: words }), list([])];
    field.oninput = async () => {
      const { lessons, manual } = await this.#contents;
      const wanted = field.value.toLowerCase().match(/\S+/g) ?? [];
      const places = [
        ...lessons.flatMap((part) => part.lessons.map(({ name, summary }) => [`lesson/${name}`, name, summary])),
        ...manual.flatMap(({ name, title, headings }) =>
          headings.map(({ id, text }) => [`manual/${name}:${id}`, text, text === title ? "Manual" : title]),
        ),
      ];
      const matches = places.filter((place) => wanted.every((word) => place.join(" ").toLowerCase().includes(word)));
      const entries = matches
        .slice(0, MOST_FOUND)
        .map(([address, title, detail]) => entry(`#${address}`, title, detail));
      found.replaceChildren(...(entries.length > 0 ? entries : [element("li", {}, "No title has those words.")]));
      usual.hidden = wanted.length > 0;
      found.hidden = !usual.hidden;
    };
    return [field, found];
  }

  /** @param {string} name */
  async #lesson(name) {
    const { source, summary } = await fetchJson(`lessons/${name}.json`);
    const start = () => {
      hideCode(true);
      this.#console.runCommand(["lesson", name], `Running the lesson ${name}`);
    };
    const buttons = [
      button("Start the lesson", start, { icon: "play", style: "primary" }),
      button("Edit a copy", () => this.#files.addScript(`${name}.lua`, source), { icon: "pencil" }),
    ];
    const script = element("details", {}, element("summary", {}, "Its script"), element("pre", {}, coloured(source)));
    const how = "A lesson is a script that works out all that it shows. It waits for you between its steps.";
    return [
      element("h1", {}, `Lesson: ${name}`),
      element("p", {}, summary),
      element("p", { className: "buttons" }, ...buttons),
      element("p", { className: "soft" }, how),
      script,
    ];
  }

  /** @param {string} name */
  async #brief(name) {
    const handout = await this.#assignments.fetch(name);
    const unpack = () => this.#assignments.unpack(handout);
    const file = handout.submission;
    const mark = () => {
      this.#files.show(unpack());
      this.#assignments.mark(handout);
    };
    const buttons = [
      button(`Edit ${file}`, () => this.#files.show(unpack()), { icon: "pencil", style: "primary" }),
      button("Mark my work", mark, { icon: "check" }),
      button("Download to hand in", () => this.#files.download(unpack()), { icon: "download" }),
    ];
    const page = this.#prose(handout.brief);
    page.querySelectorAll("pre.runs").forEach((block) => {
      const tryIt = () => {
        unpack();
        this.#files.addScript(`${name}/try.lua`, block.textContent);
      };
      this.#frame(block, button("Try it in the editor", tryIt, { icon: "pencil", style: "quiet" }));
    });
    const bar = element("p", { className: "buttons" }, ...buttons);
    const title = page.querySelector("h1");
    if (title) title.after(bar);
    else page.prepend(bar);
    return [page];
  }

  /** @param {string} html Made from Markdown when the site was built. Nothing from a script comes here. */
  #prose(html) {
    const page = element("div", { innerHTML: html });
    for (const block of page.querySelectorAll("pre.lua")) block.replaceChildren(coloured(block.textContent));
    for (const image of page.querySelectorAll("img")) makeEnlargeable(image);
    return page;
  }

  /**
   * @param {Element} block
   * @param {...HTMLElement} buttons
   */
  #frame(block, ...buttons) {
    const frame = element("div", { className: "example" });
    block.replaceWith(frame);
    frame.append(block, element("div", { className: "buttons" }, ...buttons));
  }

  /**
   * @param {HTMLElement} page
   * @param {string} name
   */
  #addRunButtons(page, name) {
    const blocks = [...page.querySelectorAll("pre.runs")];
    const examples = blocks.map((block, i) => ({ name: `${name}, example ${i + 1}`, code: block.textContent }));
    blocks.forEach((block, i) => {
      // In the reference, each example stands by itself.
      const above = name.startsWith("reference/") ? [] : examples.slice(0, i);
      const run = () => {
        hideCode(true);
        this.#console.runExample(examples[i], above);
      };
      const edit = () => this.#files.addScript("example.lua", withWhatItUses(examples[i], above));
      this.#frame(
        block,
        button("Run", run, { icon: "play", style: "accent" }),
        button("Edit a copy", edit, { icon: "pencil", style: "quiet" }),
      );
    });
  }
}

/**
 * An example's code, after the examples above it that declare the variables, or write the files, that it names.
 * @param {import("./console.js").Example} example
 * @param {import("./console.js").Example[]} above
 */
function withWhatItUses(example, above) {
  /** @param {string} code */
  const declared = (code) =>
    [...code.matchAll(/^local (?:function )?([\w, ]+)/gm)].flatMap((m) => m[1].match(/\w+/g) ?? []);
  /** @param {string} code */
  const filesIn = (code) => code.match(/"[\w/-]+\.[a-z]\w+"/g) ?? [];
  let whole = example.code;
  for (const { code } of above.toReversed()) {
    const [used, own] = [new Set(whole.replace(/--.*|"[^"\n]*"|[.:]\w+/g, "").match(/\w+/g)), declared(whole)];
    const sharesFile = filesIn(code).some((file) => whole.includes(file));
    if (sharesFile || declared(code).some((name) => used.has(name) && !own.includes(name)))
      whole = `${code}\n\n${whole}`;
  }
  return `${whole}\n`;
}
