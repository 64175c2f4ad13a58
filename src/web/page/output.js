// The output pane: printed text, errors, pictures and notes, in the order in which they came.
import { byId, element } from "./dom.js";
import { Terminal } from "./terminal.js";

const MOST_ITEMS = 5000;
const MOST_PICTURES = 100;
const MOST_CHARACTERS = 1_000_000;
const DRAW_EVERY_MS = 30;

export class Output {
  #pane = byId("output");
  #terminal = new Terminal((line) => this.#pane.append(line));
  /** @type {(string | HTMLElement)[]} What is still to be drawn. */
  #pending = [];
  #timer = 0;
  #isCut = false;
  /** Whether the pane keeps to its end, as it does until the reader scrolls up. */
  #follows = true;
  /** @type {number | undefined} The pane follows no further than this, so that a text is read from its start. */
  #readFrom;

  constructor() {
    const pane = this.#pane;
    let lastTop = 0;
    pane.addEventListener("scroll", () => {
      const isAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 30;
      if (isAtEnd || pane.scrollTop < lastTop) this.#follows = isAtEnd;
      if (pane.scrollTop > (this.#readFrom ?? Infinity) + 1) this.#readFrom = pane.scrollTop;
      lastTop = pane.scrollTop;
    });
    // A step's picture loads under the reader's eyes, and must not move the buttons away.
    pane.addEventListener("load", ({ target }) => Object(target).closest(".stepper") || this.#follow(), true);
    new ResizeObserver(() => this.#follow()).observe(pane);
  }

  /** How many characters fit on a line. */
  get columns() {
    const ruler = element("span", {}, "0".repeat(10));
    const width = this.#pane.appendChild(ruler).getBoundingClientRect().width / 10;
    ruler.remove();
    return width > 0 ? Math.max(40, Math.floor((this.#pane.clientWidth - 48) / width)) : 80;
  }

  clear() {
    this.#terminal.endLine();
    this.#pending = [];
    this.#pane.replaceChildren();
    this.#isCut = false;
    this.#follows = true;
  }

  /** @param {string | HTMLElement} item Printed text, or something that stands on lines of its own. */
  add(item) {
    const last = this.#pending.length - 1;
    if (typeof item === "string" && typeof this.#pending[last] === "string") this.#pending[last] += item;
    else this.#pending.push(item);
    this.#timer ||= window.setTimeout(() => this.draw(), DRAW_EVERY_MS);
  }

  /** @param {string} sentence The page's own words. */
  note(sentence) {
    this.add(element("p", { className: "note" }, sentence));
  }

  /** What the program has printed on its last line, and not ended. */
  get question() {
    return this.#terminal.openLine;
  }

  /** @param {boolean} [isForReading] What comes next is then shown from its start, and not from its end. */
  scrollToEnd(isForReading = false) {
    const last = /** @type {HTMLElement | null} */ (this.#pane.lastElementChild);
    this.#readFrom = isForReading ? (last?.offsetTop ?? 0) : undefined;
    this.#follows = true;
    this.#follow();
  }

  draw() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    for (const item of this.#pending.splice(0)) {
      if (typeof item === "string") {
        const kept = item.slice(-MOST_CHARACTERS).split("\n").slice(-MOST_ITEMS).join("\n");
        this.#isCut ||= kept.length < item.length;
        this.#terminal.write(kept);
      } else {
        this.#terminal.endLine();
        this.#pane.append(item);
      }
    }
    this.#dropOldest();
    this.#follow();
  }

  #dropOldest() {
    const items = [...this.#pane.children];
    let [characters, pictures] = [0, 0];
    const lastDropped = items.findLastIndex((item, i) => {
      const isOver = items.length - i > MOST_ITEMS || characters > MOST_CHARACTERS || pictures >= MOST_PICTURES;
      characters += item.textContent.length;
      pictures += Number(item.tagName === "FIGURE");
      return isOver;
    });
    for (const item of items.slice(0, lastDropped + 1)) item.remove();
    this.#isCut ||= lastDropped >= 0;
    this.#pane.classList.toggle("cut", this.#isCut);
  }

  #follow() {
    if (this.#follows) this.#pane.scrollTop = this.#readFrom ?? this.#pane.scrollHeight;
  }
}
