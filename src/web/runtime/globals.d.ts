// What tools/build.js supplies.

/** It differs between builds, so that a browser never mixes their files. */
declare const BUILD: string;

declare function importScripts(address: string): void;

declare module "*.lua" {
  const source: string;
  export default source;
}

declare module "*.ttf" {
  const base64: string;
  export default base64;
}

/** For the regular and the bold font: runs of a first character's code and the widths from there on. */
declare module "generated:widths" {
  const fonts: { missing: number; unitsPerEm: number; runs: [number, number[]][] }[];
  export default fonts;
}

/** Emscripten's loader of moonlab.wasm. The worker's keeps files in memory, and Node's uses the computer's. */
declare module "generated:loader" {
  export default function load(settings: object): Promise<any>;
}

/** The files of @viz-js/viz. */
declare module "viz/*";
