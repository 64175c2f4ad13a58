// Runs jobs, one at a time. A spare session stands ready, so that Run and Stop never wait for a start.
import { Session } from "./session.js";

/** @typedef {import("../runtime/messages.js").Job} Job */
/** @typedef {"idle" | "busy" | "waiting"} State */
/** @typedef {"finished" | "failed" | "unfinished" | "stopped"} Outcome */

const PATIENCE_MS = 400;

export class Runner {
  /** @type {State} */
  state = "idle";
  /** @type {(state: State) => void} */
  onState = () => {};
  /** @type {(report: import("./session.js").Report, session: Session) => void} */
  onReport = () => {};

  program = fetch(`moonlab.wasm?${BUILD}`).then(async (response) => {
    if (!response.ok) throw new Error(`moonlab.wasm: ${response.status} ${response.statusText}`);
    // Not compileStreaming, which fails on a host that does not know the type of .wasm files.
    return WebAssembly.compile(await response.arrayBuffer());
  });

  #store;
  #spare = new Session(this.program);
  /** @type {Session | undefined} */
  #current;
  /** @type {((outcome: Outcome) => void) | undefined} */
  #resolve;

  /** @param {import("./store.js").Store} store */
  constructor(store) {
    this.#store = store;
  }

  /** The session that holds the student's variables. */
  get session() {
    if (this.#current && !this.#current.ended) return this.#current;
    const session = this.#spare.ended ? new Session(this.program) : this.#spare;
    session.onReport = (report) => this.#receive(report, session);
    this.#spare = new Session(this.program);
    return (this.#current = session);
  }

  /** Ends the session, so that the next job starts afresh. */
  reset() {
    this.#current?.end();
    this.#finish("stopped");
  }

  /**
   * @param {Job} job
   * @param {number} columns The width of the output.
   * @returns {Promise<Outcome>}
   */
  run(job, columns) {
    if (this.state !== "idle") this.reset();
    this.session.send({ kind: "job", job, columns }, this.#store);
    this.#setState("busy");
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  /** @param {string | null} line For a program that waits. Null is the end of the input. */
  type(line) {
    this.session.send({ kind: "line", line }, this.#store);
    this.#setState("busy");
  }

  /** A busy worker hears nothing, so it is ended. One that waits for a line can keep its variables. */
  stop() {
    if (this.state !== "waiting") return this.reset();
    const job = this.#resolve;
    this.session.send({ kind: "interrupt" }, this.#store);
    this.#setState("busy");
    setTimeout(() => this.#resolve === job && this.reset(), PATIENCE_MS);
  }

  /**
   * Asks the session that knows the student's variables or, while that is at work, the spare one.
   * @param {import("./session.js").Query} query
   */
  ask(query) {
    const current = this.#current;
    return (current && !current.ended && this.state !== "busy" ? current : this.#spare).ask(query);
  }

  /** @param {State} state */
  #setState(state) {
    this.state = state;
    this.onState(state);
  }

  /** @param {Outcome} outcome */
  #finish(outcome) {
    this.#resolve?.(outcome);
    this.#resolve = undefined;
    this.#setState("idle");
  }

  /**
   * @param {import("./session.js").Report} report
   * @param {Session} session
   */
  #receive(report, session) {
    if (report.kind === "file") this.#store.write(report.path, report.bytes);
    this.onReport(report, session);
    if (report.kind === "waiting") this.#setState("waiting");
    else if (report.kind === "done") this.#finish(report.outcome);
    else if (report.kind === "exited") this.#finish(report.status === 0 ? "finished" : "failed");
    else if (report.kind === "crashed") this.#finish("failed");
  }
}
