// Turns what a program prints into lines of text, with the colours and the progress bars of a terminal.
import { element } from "./dom.js";

// eslint-disable-next-line no-control-regex
const CONTROLS = /(\x1b\[[0-9;?]*[A-Za-z]|[\r\n])/;
const LONGEST_LINE = 20_000;

/** @param {number} code One of xterm's 256 colours. */
function colourOf(code) {
  if (code < 16) return `var(--ansi-${code % 8})`;
  if (code >= 232) return `rgb(${Array(3).fill(8 + 10 * (code - 232))})`;
  const levels = [36, 6, 1].map((step) => Math.floor((code - 16) / step) % 6);
  return `rgb(${levels.map((level) => (level ? 55 + 40 * level : 0))})`;
}

export class Terminal {
  /** @type {HTMLElement | undefined} The line that the next text joins. */
  #line;
  #length = 0;
  /** After a carriage return, the next text replaces the line. */
  #returned = false;
  /** @type {{ color?: string, backgroundColor?: string, fontWeight?: string, opacity?: string }} */
  #style = {};
  #append;

  /** @param {(line: HTMLElement) => void} append */
  constructor(append) {
    this.#append = append;
  }

  /** @param {string} text */
  write(text) {
    for (const piece of text.split(CONTROLS)) {
      if (piece === "\n") {
        this.#open();
        this.#line = undefined;
      } else if (piece === "\r") {
        this.#returned = true;
      } else if (piece.startsWith("\x1b[")) {
        if (piece.endsWith("m")) this.#restyle(piece.slice(2, -1).split(";").map(Number));
        if (piece.endsWith("K") && this.#returned) this.#put("");
      } else if (piece) {
        this.#put(piece);
      }
    }
  }

  get openLine() {
    return this.#line?.textContent ?? "";
  }

  /** Ends the line, so that something else can follow it. */
  endLine() {
    if (this.#length === 0 || this.#returned) this.#line?.remove();
    this.#line = undefined;
    this.#style = {};
  }

  #open() {
    if (!this.#line) {
      this.#line = element("div", { className: "line" });
      this.#length = 0;
      this.#returned = false;
      this.#append(this.#line);
    }
    return this.#line;
  }

  /** @param {string} text */
  #put(text) {
    if (this.#length > LONGEST_LINE && !this.#returned) this.#line = undefined;
    const line = this.#open();
    if (this.#returned) {
      line.replaceChildren();
      this.#length = 0;
      this.#returned = false;
    }
    const indent = this.#length === 0 ? text.search(/[^ ]/) : 0;
    if (indent > 0) line.style.cssText = `padding-left: ${indent}ch; text-indent: -${indent}ch`;
    this.#length += text.length;
    // Prose wraps. Tables and drawings, which are aligned with runs of spaces or rules, scroll instead.
    if (/ {2}|[─-▟]/.test(text.slice(Math.max(0, indent)))) line.classList.add("aligned");
    if (Object.keys(this.#style).length === 0) line.append(text);
    else Object.assign(line.appendChild(element("span", {}, text)).style, this.#style);
  }

  /** @param {number[]} codes */
  #restyle(codes) {
    while (codes.length > 0) {
      const code = codes.shift() ?? 0;
      const part = code >= 40 && code < 50 ? "backgroundColor" : "color";
      if (code === 0) this.#style = {};
      else if (code === 1) this.#style.fontWeight = "bold";
      else if (code === 2) this.#style.opacity = "0.7";
      else if (code === 39 || code === 49) delete this.#style[part];
      else if (code === 38 || code === 48) {
        this.#style[part] = codes.shift() === 5 ? colourOf(codes.shift() ?? 0) : `rgb(${codes.splice(0, 3)})`;
      } else if ((code >= 30 && code < 48) || (code >= 90 && code < 98)) this.#style[part] = colourOf(code % 10);
    }
  }
}
