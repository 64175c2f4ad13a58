// The browser's build as a command: node cli.js ARG...
import load from "generated:loader";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { serving, sharedServices } from "./services.js";

const BROKEN_PIPE = 64; // EPIPE, as Emscripten numbers it
const ENDED_BY_SIGPIPE = 141;

/** @param {any} FS Emscripten's file system, which takes every standard stream for a terminal. */
function describeTerminals(FS) {
  for (const descriptor of [0, 1, 2]) {
    const size = () => {
      const screen = descriptor === 2 ? process.stderr : process.stdout;
      return [screen.rows ?? 0, screen.columns ?? 0];
    };
    FS.getStream(descriptor).tty = isatty(descriptor) && { ops: { ioctl_tiocgwinsz: size } };
  }
}

/** @param {any} FS Node.js ignores the signal that ends a program whose reader has gone, as in `moonlab x | head`. */
function endOnBrokenPipe(FS) {
  const { write } = FS;
  FS.write = (/** @type {unknown[]} */ ...given) => {
    try {
      return write(...given);
    } catch (error) {
      if (Object(error).errno === BROKEN_PIPE) process.exit(ENDED_BY_SIGPIPE);
      throw error;
    }
  };
}

async function main() {
  const program = await load({
    serve: serving(sharedServices((name) => createRequire(__filename)(`./${name}.js`))),
    environment: { TMPDIR: tmpdir(), ...process.env },
    wasmBinary: readFileSync(join(__dirname, "moonlab.wasm")),
    thisProgram: "moonlab",
  });
  describeTerminals(program.FS);
  endOnBrokenPipe(program.FS);
  process.exitCode = program.callMain(process.argv.slice(2));
}

main();
