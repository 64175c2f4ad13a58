// Starts the page, and joins its parts.
import { Assignments } from "./assignments.js";
import { Console } from "./console.js";
import { byId, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { Files } from "./files.js";
import { Guide } from "./guide.js";
import { setUpLayout, showPart } from "./layout.js";
import { endingOf, folderOf, nameOf } from "./paths.js";
import { Runner } from "./runner.js";
import { readLink } from "./share.js";
import { Store } from "./store.js";

/** A script from a link goes here, where `require` in the student's own scripts cannot pick it up. */
const SHARED_FOLDER = "shared";

setUpLayout();
const store = new Store();
const runner = new Runner(store);
const editor = new Editor(store, (query) => runner.ask(query));
const files = new Files(store, editor);
const console = new Console(runner, store);
const assignments = new Assignments(store, console);
const guide = new Guide(console, files, assignments);

function run() {
  if (endingOf(editor.path) !== "lua")
    return toast(`${nameOf(editor.path)} is not a script. Choose a .lua file to run.`);
  byId("shared").hidden = true;
  showPart("code");
  editor.clearError();
  console.runScript(editor.path);
}

/** @param {Event} [change] */
function followAddress(change) {
  if (change || location.hash) showPart("learn");
  if (!location.hash.startsWith("#script/")) return guide.show(location.hash.slice(1));
  const script = readLink(location.hash);
  history.replaceState(null, "", location.pathname + location.search);
  guide.show("");
  if (!script) return toast("This link is damaged, perhaps cut short. Ask for it again.");
  files.show(store.add(`${SHARED_FOLDER}/${script.name}`, script.bytes));
  byId("shared").hidden = false;
}

/** @param {KeyboardEvent} event */
function handleShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog")) return;
  const action = {
    Enter: run,
    ".": () => console.stop(),
    s: () => toast("Your work is saved in this browser as you type. Download puts a copy on your computer."),
    ";": () => (editor.view.hasFocus ? console.focus() : (showPart("code"), editor.view.focus())),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** @param {string} path */
async function offerMarking(path) {
  const assignment = await assignments.holding(path);
  byId("mark").hidden = !assignment;
  byId("mark").onclick = () => assignment && assignments.mark(assignment);
}

function start() {
  files.onShow = (path) => {
    byId("shared").hidden = true;
    console.promptFolder = folderOf(path);
    offerMarking(path);
  };
  console.onError = (path, line, message) => path === editor.path && editor.markError(line, message);
  console.onGoTo = (path, line) => {
    files.show(path);
    editor.goToLine(line);
  };
  files.start();
  addEventListener("keydown", handleShortcut, true);
  addEventListener("hashchange", followAddress);
  followAddress();
}

const started = store.open().then(start);
byId("run").onclick = () => started.then(run);
