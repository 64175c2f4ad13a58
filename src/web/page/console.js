// Joins the runner to the output and the prompt: starts each kind of job, and shows what comes of it.
import { button, byId, element, warn } from "./dom.js";
import { coloured } from "./language.js";
import { showPart } from "./layout.js";
import { Output } from "./output.js";
import { bytesOf, folderOf, nameOf, sameBytes } from "./paths.js";
import { fileCard, pictureCard } from "./pictures.js";
import { Prompt } from "./prompt.js";

/** @typedef {import("../runtime/messages.js").Job} Job */
/** @typedef {{ name: string, code: string }} Example */

/** The manual's examples write their files here, where they overwrite none of the student's. */
const EXAMPLES_FOLDER = "examples";
const MOST_FILE_CARDS = 20;
const PLACE = /([^\s:"'()][^\n:"'()]*\.lua):(\d+)/g;

/**
 * @param {string} entry
 * @returns {string[] | undefined} What follows `moonlab`, if it is a command. Quotes and # work as in a shell.
 */
function commandIn(entry) {
  const line = /^moonlab +((?:[\p{L}\d]|--help|["'].*\.lua["']).*)$/u.exec(entry.trim())?.[1];
  if (!line) return undefined;
  const words = [...line.matchAll(/#.*|(?:"[^"]*"|'[^']*'|\S)+/g)].map(([word]) => word);
  return words.filter((word) => !word.startsWith("#")).map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
}

export class Console {
  /** The folder of the file in the editor, where the prompt works too. */
  promptFolder = "";
  /** @type {(path: string, line: number, message: string) => void} */
  onError = () => {};
  /** @type {(path: string, line: number) => void} */
  onGoTo = () => {};

  #output = new Output();
  #prompt;
  #runner;
  #store;
  /** @type {string[]} What was entered while the program was busy. */
  #typedAhead = [];
  /** @type {Map<string, HTMLElement>} The files that this job has written. */
  #cards = new Map();
  /** @type {Uint8Array} The last picture that this job has shown. */
  #lastPicture = new Uint8Array();
  #folder = "";
  #isQuiet = false;
  /** Whether the output is a text to read from its start, as a lesson's is. */
  #isForReading = false;
  #jobCount = 0;

  /**
   * @param {import("./runner.js").Runner} runner
   * @param {import("./store.js").Store} store
   */
  constructor(runner, store) {
    this.#runner = runner;
    this.#store = store;
    this.#prompt = new Prompt((query) => runner.ask(query));
    this.#prompt.onEnter = (text) => {
      this.#typedAhead.push(text);
      this.#takeTyped();
    };
    this.#prompt.onEndOfInput = () => runner.state === "waiting" && runner.type(null);
    runner.onState = (state) => this.#showState(state);
    runner.onReport = (report, session) => this.#showReport(report, session);
    byId("clear").onclick = () => this.#output.clear();
    byId("stop").onclick = () => this.stop();
    runner.program.then(
      () => this.#jobCount === 0 && this.#setStatus("Ready"),
      (error) => warn(`moonlab could not start. Check the connection, and reload in a recent browser. (${error})`),
    );
  }

  focus() {
    showPart("output");
    this.#prompt.focus();
  }

  stop() {
    if (this.#runner.state === "idle") return;
    this.#typedAhead = [];
    this.#output.scrollToEnd();
    if (this.#runner.state === "busy") this.#output.note("Stopped. Its variables are gone, and your files are kept.");
    this.#runner.stop();
  }

  /** @param {string} path */
  runScript(path) {
    this.#startAfresh();
    return this.#run({ kind: "script", path: nameOf(path), folder: folderOf(path) }, `Running ${nameOf(path)}`);
  }

  /**
   * @param {string[]} words What would follow `moonlab` on a command line.
   * @param {string} doing
   * @param {string} [folder]
   */
  runCommand(words, doing, folder = "") {
    this.#startAfresh();
    return this.#run({ kind: "command", words, folder }, doing);
  }

  /**
   * Marks the public questions, and colours the marker's report.
   * @param {string} folder A handout's.
   * @param {string} submission
   */
  async mark(folder, submission) {
    if ((await this.runCommand(["grade", "assignment.lua", submission], `Marking ${submission}`, folder)) === "stopped")
      return;
    for (const line of byId("output").querySelectorAll(".line")) {
      const [, score, points] = /^ {2}\S+ +([\d.]+)\/([\d.]+) /.exec(line.textContent) ?? [];
      if (points) line.classList.add(score === points ? "full-marks" : "lost-marks");
      line.replaceChildren(...this.#withLinks(line.textContent));
    }
  }

  /**
   * Runs an example of the manual, after those above it that it may build on. Going back starts afresh, since later
   * examples may have changed its variables, and have drawn random numbers. So it prints what the manual shows.
   * @param {Example} example
   * @param {Example[]} above
   */
  async runExample(example, above) {
    const earlier = this.#runner.session.examples;
    const goesOn = earlier.length > 0 && earlier.every((name, i) => name === above[i]?.name);
    if (!goesOn || this.#runner.state !== "idle") this.#startAfresh();
    this.#output.clear();
    showPart("output");
    const done = this.#runner.session.examples;
    for (const next of [...above.slice(done.length), example]) {
      const quiet = next !== example;
      const doing = quiet ? "Running the examples above it first" : "Running the example";
      if ((await this.#run({ kind: "example", ...next, quiet, folder: EXAMPLES_FOLDER }, doing)) === "stopped") return;
      done.push(next.name);
    }
  }

  #startAfresh() {
    this.#typedAhead = [];
    this.#runner.reset();
    this.#output.clear();
    showPart("output");
  }

  /**
   * @param {Job} job
   * @param {string} doing
   */
  async #run(job, doing) {
    const [number, started] = [++this.#jobCount, performance.now()];
    this.#cards.clear();
    this.#lastPicture = new Uint8Array();
    this.#folder = job.folder;
    this.#isQuiet = job.kind === "example" && job.quiet;
    this.#isForReading = job.kind === "example" || job.kind === "command";
    this.#output.scrollToEnd(this.#isForReading);
    byId("status").dataset.doing = `${doing}…`;
    const outcome = await this.#runner.run(job, this.#output.columns);
    if (number !== this.#jobCount) return "stopped";
    this.#output.draw();
    if (outcome === "finished" && !this.#isQuiet && job.kind !== "entry" && !byId("output").hasChildNodes()) {
      this.#output.note("It ran, and printed nothing. To see a value, use print(value).");
    }
    const finished = `Finished in ${((performance.now() - started) / 1000).toFixed(2)} s`;
    this.#setStatus(
      { finished, failed: "Ended with an error", stopped: "Stopped", unfinished: "Go on typing" }[outcome],
    );
    if (outcome !== "unfinished" && !this.#isQuiet) this.#takeTyped();
    return outcome;
  }

  #takeTyped() {
    if (this.#runner.state === "busy") return;
    const text = this.#typedAhead.shift();
    if (text === undefined) return;
    if (this.#runner.state === "waiting") {
      this.#output.scrollToEnd(this.#isForReading);
      this.#output.add(`\x1b[1;34m${text}\x1b[0m\n`);
      this.#runner.type(text);
    } else if (text.trim()) {
      this.#runEntry(text);
    } else {
      this.#takeTyped();
    }
  }

  /** @param {string} code Lua, or a command such as `moonlab lesson tour`. */
  async #runEntry(code) {
    const echo = element("div", { className: "echo" }, coloured(code));
    this.#output.add(echo);
    const [words, folder] = [commandIn(code), this.promptFolder];
    // A script starts afresh, as it does with Run, so that it requires each file as it is now.
    if (words?.[0].endsWith(".lua")) this.#runner.reset();
    /** @type {Job} */
    const job = words ? { kind: "command", words, folder } : { kind: "entry", code, folder };
    if ((await this.#run(job, "Running")) !== "unfinished") return this.#prompt.remember(code);
    echo.remove();
    const more = this.#typedAhead.shift();
    if (more === undefined) this.#prompt.giveBack(code);
    else this.#runEntry(`${code}\n${more}`);
  }

  /** @param {string} sentence */
  #setStatus(sentence) {
    byId("status").textContent = sentence;
  }

  /** @param {import("./runner.js").State} state */
  #showState(state) {
    document.body.dataset.state = state;
    const stop = /** @type {HTMLButtonElement} */ (byId("stop"));
    if (state === "idle" && document.activeElement === stop) byId("run").focus();
    stop.disabled = state === "idle";
    if (state === "waiting") this.#output.draw();
    this.#prompt.setWaiting(state === "waiting" ? this.#output.question : null);
    if (state === "busy") this.#setStatus(byId("status").dataset.doing ?? "");
    if (state === "waiting") {
      this.#setStatus("Waiting for you");
      // On a phone the keyboard would cover what there is to read.
      if (matchMedia("(pointer: fine)").matches) this.#prompt.focus();
      this.#takeTyped();
    }
  }

  /**
   * @param {import("./session.js").Report} report
   * @param {import("./session.js").Session} session
   */
  #showReport(report, session) {
    if (report.kind === "crashed") {
      this.#showError(`moonlab itself stopped: ${report.reason}\nYour files are kept, and you can run again.`);
    } else if (report.kind === "error") {
      if (this.#isQuiet) this.#output.note("An example above this one failed, and this one may need it.");
      this.#showError(report.message);
    } else if (this.#isQuiet) {
      if (report.kind === "waiting") queueMicrotask(() => this.#runner.type(null));
    } else if (report.kind === "text") {
      this.#output.add(report.text);
    } else if (report.kind === "picture") {
      this.#lastPicture = bytesOf(report.svg);
      const askForSteps = () => session.ask({ kind: "steps", picture: report.steps });
      this.#output.add(pictureCard(report.svg, report.title, report.steps ? askForSteps : undefined));
    } else if (report.kind === "file") {
      this.#showFile(report.path, report.bytes);
    }
  }

  /**
   * @param {string} path
   * @param {Uint8Array | null} bytes
   */
  #showFile(path, bytes) {
    const earlier = this.#cards.get(path);
    earlier?.replaceChildren();
    this.#cards.delete(path);
    if (!bytes || this.#cards.size >= MOST_FILE_CARDS) return;
    const place = earlier ?? element("div");
    // A picture that is shown and then saved appears once.
    place.append(fileCard(path, bytes, { caption: `Saved ${path}`, isShown: sameBytes(bytes, this.#lastPicture) }));
    this.#cards.set(path, place);
    if (!earlier) this.#output.add(place);
  }

  /**
   * @param {string} name As a message gives it.
   * @returns {string | undefined} The path of that file, if it is one of the student's.
   */
  #pathOf(name) {
    const path = `${this.#folder}/${name}`.replace(/^.*\/files\/|^\/|\.\//g, "");
    return this.#store.read(path) && path;
  }

  /** @param {string} text Each place in one of the student's files, such as main.lua:3, becomes a link. */
  #withLinks(text) {
    const pieces = [];
    let copied = 0;
    for (const { 0: place, 1: name, 2: line, index } of text.matchAll(PLACE)) {
      const path = this.#pathOf(name);
      if (!path) continue;
      const link = button(place, () => this.onGoTo(path, Number(line)), { style: "link" });
      pieces.push(text.slice(copied, index), link);
      copied = index + place.length;
    }
    return [...pieces, text.slice(copied)];
  }

  /** @param {string} message */
  #showError(message) {
    const [, name = "", line, words] = /^([^\n:]+):(\d+): (.*?)(\nstack traceback:.*)?$/s.exec(message) ?? [];
    const path = this.#pathOf(name);
    // The editor shows the line itself, so the message's copy of it is left out there.
    if (path) this.onError(path, Number(line), words.replace(/^(.*)\n {4}.*/, "$1"));
    this.#output.add(element("div", { className: "error" }, ...this.#withLinks(message)));
    this.#output.scrollToEnd();
  }
}
