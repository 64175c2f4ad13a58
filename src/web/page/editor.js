// The editor. It shows one of the student's files, and writes each change to the store.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, drawSelection, EditorView, highlightActiveLineGutter, keymap } from "@codemirror/view";
import { lineNumbers, placeholder, WidgetType } from "@codemirror/view";
import { byId, element } from "./dom.js";
import { luaSupport, syntaxCheck } from "./language.js";
import { endingOf, textOf } from "./paths.js";

class ErrorMessage extends WidgetType {
  /** @param {string} message */
  constructor(message) {
    super();
    this.message = message;
  }

  toDOM() {
    return element("div", { className: "error-message" }, this.message);
  }
}

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setError = StateEffect.define();

/** The mark on the line where the last run failed. It goes at the next edit. */
const errorMark = StateField.define({
  create: () => Decoration.none,
  update(mark, change) {
    return change.effects.find((effect) => effect.is(setError))?.value ?? (change.docChanged ? Decoration.none : mark);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  path = "";
  view = new EditorView({ parent: byId("editor") });
  /** @type {Map<string, EditorState>} The other files that have been open, with their undo histories. */
  #states = new Map();
  #isCopying = false;
  #store;
  #ask;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./language.js").Ask} ask
   */
  constructor(store, ask) {
    this.#store = store;
    this.#ask = ask;
    store.listeners.push((path) => path === this.path && this.#copyFromStore());
  }

  /** @param {string} path A file of text. */
  open(path) {
    this.#states.set(this.path, this.view.state);
    this.path = path;
    this.view.setState(this.#states.get(path) ?? this.#newState());
    this.#copyFromStore();
  }

  /** @param {number} number */
  goToLine(number) {
    const { from, text } = this.#line(number);
    const anchor = from + text.search(/\S|$/);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  /**
   * @param {number} number
   * @param {string} message
   */
  markError(number, message) {
    const { from, to } = this.#line(number);
    const mark = Decoration.set([
      Decoration.line({ class: "error-line" }).range(from),
      Decoration.widget({ widget: new ErrorMessage(message), block: true, side: 1 }).range(to),
    ]);
    this.view.dispatch({ effects: [setError.of(mark), EditorView.scrollIntoView(from, { yMargin: 80 })] });
  }

  clearError() {
    this.view.dispatch({ effects: setError.of(Decoration.none) });
  }

  /** @param {number} number */
  #line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(doc.lines, number)));
  }

  #storedText() {
    const bytes = this.#store.read(this.path);
    return bytes ? textOf(bytes)?.replace(/\r\n?/g, "\n") : undefined;
  }

  #newState() {
    const isLua = endingOf(this.path) === "lua";
    const extensions = [
      lineNumbers(),
      highlightActiveLineGutter(),
      history(),
      drawSelection(),
      errorMark,
      isLua
        ? [
            EditorView.lineWrapping,
            luaSupport(this.#ask),
            syntaxCheck(this.#ask),
            placeholder("Write Lua here, and press Run."),
          ]
        : [],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Editor. To leave it, press Escape and then Tab." }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.#whileCopying(() => this.#store.edit(this.path, state.doc.toString()));
      }),
    ];
    return EditorState.create({ doc: this.#storedText(), extensions });
  }

  /** Takes up what a script or another tab wrote. Only the part that differs is replaced, so the cursor stays. */
  #copyFromStore() {
    this.#whileCopying(() => {
      const [shown, stored] = [this.view.state.doc.toString(), this.#storedText()];
      if (stored === undefined || stored === shown) return;
      let [from, end] = [0, 0];
      while (from < shown.length && shown[from] === stored[from]) from++;
      while (end < Math.min(shown.length, stored.length) - from && shown.at(-1 - end) === stored.at(-1 - end)) end++;
      const insert = stored.slice(from, stored.length - end);
      this.view.dispatch({ changes: { from, to: shown.length - end, insert } });
    });
  }

  /** @param {() => void} copy Between the editor and the store. The other side must not copy it back. */
  #whileCopying(copy) {
    if (this.#isCopying) return;
    this.#isCopying = true;
    try {
      copy();
    } finally {
      this.#isCopying = false;
    }
  }
}
