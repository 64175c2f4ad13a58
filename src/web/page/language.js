// Lua in CodeMirror: colours, completion and help. The answers come from moonlab itself.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { completionStatus, moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { syntaxTree } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { linter } from "@codemirror/lint";
import { Prec } from "@codemirror/state";
import { activateHover, hoverTooltip, keymap, tooltips } from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { element } from "./dom.js";
import { Terminal } from "./terminal.js";

/** @typedef {(query: import("../runtime/messages.js").Query) => Promise<any>} Ask */
/** @typedef {import("@codemirror/state").EditorState} EditorState */

const language = StreamLanguage.define(lua);

/** @param {string} code */
export function coloured(code) {
  const pieces = document.createDocumentFragment();
  highlightCode(
    code,
    language.parser.parse(code),
    classHighlighter,
    (text, className) => pieces.append(className ? element("span", { className }, text) : text),
    () => pieces.append("\n"),
  );
  return pieces;
}

/**
 * @param {Ask} ask
 * @param {string} topic
 */
async function helpBox(ask, topic) {
  const page = await ask({ kind: "help", topic });
  if (!page) return null;
  const box = element("div", { className: "help" });
  new Terminal((line) => box.append(line)).write(String(page));
  return box;
}

/**
 * @param {EditorState} state
 * @param {number} position
 */
const isProse = (state, position) => /comment|string/.test(syntaxTree(state).resolveInner(position, -1).name);

/**
 * @param {Ask} ask
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
const completions = (ask) => async (context) => {
  const word = context.matchBefore(/[A-Za-z_]\w*([.:]\w*)*/)?.text.replace(/.*\.\./, "") ?? "";
  if (isProse(context.state, context.pos) || (word.length < 2 && !context.explicit)) return null;
  const owner = word.replace(/\w*$/, "");
  const from = context.pos - word.length + owner.length;
  const known = await ask({ kind: "complete", word: owner });
  const names = new Set(Array.isArray(known) ? known.map((name) => String(name).slice(owner.length)) : []);
  // The rest of the line tells which options of a call, or which columns of a dataset, fit here.
  const line = context.state.sliceDoc(context.state.doc.lineAt(from).from, from);
  const fitting = await ask({ kind: "complete", word: owner, line });
  for (const name of Array.isArray(fitting) ? fitting : []) names.add(String(name).slice(owner.length));
  // A script that has not run yet has no variables, so its own words are offered.
  if (!owner || names.size === 0) {
    const written = context.state.sliceDoc(0, from).replace(/--.*|"[^"\n]*"/g, "");
    for (const name of written.match(owner ? /(?<=\w[.:])[A-Za-z_]\w+/g : /\b[A-Za-z_]\w{2,}/g) ?? []) names.add(name);
  }
  const options = [...names].map((label) => ({ label, info: () => helpBox(ask, owner + label) }));
  return { from, options, validFor: /^\w*$/ };
};

/** @param {Ask} ask */
const hoverHelp = (ask) =>
  hoverTooltip(async ({ state }, position) => {
    const word = state.wordAt(position);
    if (!word || isProse(state, word.to)) return null;
    const topic = /(\w+[.:])*\w+$/.exec(state.sliceDoc(state.doc.lineAt(position).from, word.to))?.[0];
    const dom = topic && (await helpBox(ask, topic));
    return dom ? { pos: word.from, end: word.to, create: () => ({ dom }) } : null;
  });

/** @type {import("@codemirror/view").Command} */
function takeCompletion(view) {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** @type {import("@codemirror/view").Command} */
function helpAtCursor(view) {
  activateHover(view, view.state.selection.main.head, -1);
  return true;
}

/** @param {Ask} ask */
export function luaSupport(ask) {
  return [
    language,
    syntaxHighlighting(classHighlighter),
    bracketMatching(),
    closeBrackets(),
    indentOnInput(),
    // Nothing is chosen at first, so that Enter after `end` starts a line and completes nothing.
    autocompletion({ override: [completions(ask)], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    hoverHelp(ask),
    tooltips({ parent: document.body }),
    Prec.high(
      keymap.of([{ key: "Tab", run: takeCompletion }, { key: "F1", run: helpAtCursor }, ...closeBracketsKeymap]),
    ),
  ];
}

/**
 * Underlines a mistake of syntax while the student types.
 * @param {Ask} ask
 */
export function syntaxCheck(ask) {
  return linter(
    async ({ state: { doc } }) => {
      const mistake = /^:(\d+): (.*)/s.exec((await ask({ kind: "check", code: doc.toString() })) ?? "");
      if (!mistake) return [];
      const { from, to, text } = doc.line(Math.max(1, Math.min(doc.lines, Number(mistake[1]))));
      return [{ from: Math.min(to, from + text.search(/\S|$/)), to, severity: "error", message: mistake[2] }];
    },
    { delay: 1000 },
  );
}
