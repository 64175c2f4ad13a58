// The line under the output. It takes Lua, or an answer when the program waits for one.
import { defaultKeymap, history, historyKeymap, insertNewlineAndIndent } from "@codemirror/commands";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { byId } from "./dom.js";
import { luaSupport } from "./language.js";
import { recall, remember } from "./settings.js";

const MOST_REMEMBERED = 200;

export class Prompt {
  /** @type {(text: string) => void} */
  onEnter = () => {};
  onEndOfInput = () => {};

  #mode = new Compartment();
  #forLua;
  /** How many entries back the arrow keys have gone, and what stood there before. */
  #back = 0;
  #unsent = "";
  #view;

  /** @param {import("./language.js").Ask} ask */
  constructor(ask) {
    this.#forLua = [luaSupport(ask), placeholder("Try a line of Lua here")];
    const keys = keymap.of([
      { key: "Enter", run: () => this.#enter(), shift: insertNewlineAndIndent },
      { key: "ArrowUp", run: () => this.#browse(1) },
      { key: "ArrowDown", run: () => this.#browse(-1) },
      { key: "Ctrl-d", run: () => (this.onEndOfInput(), true) },
      ...defaultKeymap,
      ...historyKeymap,
    ]);
    const label = EditorView.contentAttributes.of({ "aria-label": "Prompt", enterkeyhint: "send" });
    const extensions = [this.#mode.of(this.#forLua), keys, history(), label, EditorView.lineWrapping];
    this.#view = new EditorView({ parent: byId("entry"), extensions });
    byId("enter").onclick = () => this.#enter();
  }

  focus() {
    this.#view.focus();
  }

  /** @param {string | null} question What the program has asked, or null when it is not waiting. */
  setWaiting(question) {
    const isWaiting = question !== null;
    if (!isWaiting && !byId("prompt").classList.contains("waiting")) return;
    const forAnswers = placeholder(
      (question && /\w.*/.exec(question.slice(0, 100))?.[0]) || "Type your answer, and press Enter",
    );
    byId("prompt").classList.toggle("waiting", isWaiting);
    this.#view.dispatch({ effects: this.#mode.reconfigure(isWaiting ? forAnswers : this.#forLua) });
  }

  /** @param {string} code It needs more lines, so it goes back before whatever has been typed since. */
  giveBack(code) {
    this.#set(`${code}\n${this.#view.state.doc}`);
  }

  /** @param {string} code */
  remember(code) {
    const earlier = /** @type {string[]} */ (recall("history") ?? []).filter((entry) => entry !== code);
    remember("history", [code, ...earlier].slice(0, MOST_REMEMBERED));
  }

  /** @param {string} insert */
  #set(insert) {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, selection: { anchor: insert.length }, scrollIntoView: true });
  }

  #enter() {
    const text = this.#view.state.doc.toString();
    this.#back = 0;
    this.#set("");
    this.onEnter(text);
    return true;
  }

  /** @param {1 | -1} step */
  #browse(step) {
    const { doc, selection } = this.#view.state;
    if (doc.lineAt(selection.main.head).number !== (step > 0 ? 1 : doc.lines)) return false;
    if (this.#back === 0) this.#unsent = doc.toString();
    const entry = [this.#unsent, ...(recall("history") ?? [])][this.#back + step];
    if (entry === undefined) return false;
    this.#back += step;
    this.#set(entry);
    return true;
  }
}
