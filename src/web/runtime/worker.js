// The worker: one Lua state, which carries out the page's orders. A script reaches nothing but the services here.
import load from "generated:loader";
import { Disk } from "./disk.js";
import { decode, serving, sharedServices } from "./services.js";

/** @typedef {import("./messages.js").Order} Order */
/** @typedef {import("./messages.js").Report} Report */

const BURST_MS = 300;
const MS_A_MESSAGE = 0.04;
const MS_A_BYTE = 0.0001;
const MS_A_FILE = 3;
const MS_A_PICTURE = 10;
const ROWS = 40;

let columns = 80;
let readUntil = 0;

/**
 * The page cannot tell a busy worker to slow down, so the worker never sends faster than the page can draw.
 * @param {Report} report
 * @param {number} [cost] About how many milliseconds it will take the page.
 */
function send(report, cost = 0) {
  postMessage(report);
  readUntil = Math.max(readUntil, performance.now()) + Math.min(BURST_MS, MS_A_MESSAGE + cost);
  while (performance.now() < readUntil - BURST_MS);
}

/** @type {Record<string, any>} */
const parts = {};

/** @param {string} name */
function loadPart(name) {
  if (!parts[name]) {
    try {
      importScripts(`${name}.js?${BUILD}`);
    } catch (cause) {
      throw new Error(`the site's ${name}.js could not be loaded. Check the connection, and run again.`, { cause });
    }
    parts[name] = Reflect.get(self, "moonlabPart");
  }
  return parts[name];
}

const serve = serving({
  ...sharedServices(loadPart),
  error: (message) => send({ kind: "error", message: decode(message.subarray(0, 20_000)) }, MS_A_PICTURE),
  picture(svg, title, steps) {
    const picture = { svg: decode(svg), title: decode(title), steps: Number(decode(steps)) };
    send({ kind: "picture", ...picture }, MS_A_PICTURE + svg.length * MS_A_BYTE);
  },
});

/** @param {any} FS Emscripten's file system, whose standard output and error now go to the page. */
function connectOutput(FS) {
  for (const descriptor of [1, 2]) {
    const [stream, decoder] = [FS.getStream(descriptor), new TextDecoder()];
    /** @type {(stream: unknown, heap: Int8Array, at: number, size: number) => number} */
    const write = (_, heap, at, size) => {
      const text = decoder.decode(heap.subarray(at, at + size), { stream: true });
      if (text) send({ kind: "text", text }, text.length * MS_A_BYTE);
      return size;
    };
    stream.stream_ops = { ...stream.stream_ops, write };
  }
  for (const descriptor of [0, 1, 2]) FS.getStream(descriptor).tty.ops.ioctl_tiocgwinsz = () => [ROWS, columns];
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<(order: Order) => void>}
 */
async function start(module) {
  const program = await load({
    serve,
    environment: { HOME: "/home", TERM: "xterm-256color" },
    /** @type {(imports: WebAssembly.Imports, use: (instance: WebAssembly.Instance) => void) => void} */
    instantiateWasm: (imports, use) => void WebAssembly.instantiate(module, imports).then(use, fail),
  });
  const disk = new Disk(program.FS, (path, bytes) => send({ kind: "file", path, bytes }, MS_A_FILE));
  connectOutput(program.FS);
  // This opens the state before it is needed. It also has the browser optimise Lua's interpreter, which it cannot do
  // in the middle of a long loop.
  program.obey(JSON.stringify({ kind: "query", id: 0, query: { kind: "complete", word: "" } }));
  return (order) => {
    if (order.kind === "files") return disk.receive(order.files);
    if (order.kind === "job") {
      disk.enter(order.job.folder);
      columns = order.columns;
    }
    /** @type {Report} */
    let report;
    try {
      report = JSON.parse(program.obey(JSON.stringify(order, wellFormed)));
    } catch (error) {
      if (Object(error).name !== "ExitStatus") throw error;
      report = { kind: "exited", status: Object(error).status };
    } finally {
      disk.flush();
    }
    send(report);
  };
}

/**
 * Half of a surrogate pair has no UTF-8, and the program's reader of JSON would refuse it.
 * @param {string} _
 * @param {unknown} value
 */
const wellFormed = (_, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value);

/** @param {unknown} error */
function fail(error) {
  const isTooDeep = /stack|recursion/i.test(String(error));
  send({ kind: "crashed", reason: isTooDeep ? "the calls went deeper than this browser allows." : String(error) });
}

/** @type {Promise<(order: Order) => void>} */
const started = new Promise((resolve) => {
  onmessage = (/** @type {MessageEvent<Order>} */ { data: order }) => {
    if (order.kind === "start") resolve(start(order.module));
    else started.then((obey) => obey(order)).catch(fail);
  };
});
