// What the program asks of JavaScript, in a browser and under Node.js alike. These stand where the native program
// has cairo, Graphviz and GLib. A service takes strings of bytes, and gives bytes, text or nothing.
import fonts from "generated:widths";
import { png } from "./png.js";

/** @typedef {(...strings: Uint8Array[]) => Uint8Array | string | void} Service */

/**
 * @typedef {object} Shape One of a figure's, which bindings/plot/figure.lua describes.
 * @property {"path" | "dot" | "text" | "image"} kind
 * @property {number} x
 * @property {number} y
 * @property {number[]} points
 * @property {number} radius
 * @property {string} text
 * @property {number} size
 * @property {number} width Of an image, or of text as it was measured.
 * @property {number} height
 * @property {number} columns
 * @property {number} rows
 * @property {Uint8Array} pixels Red, green and blue.
 * @property {number} [fill]
 * @property {number} [stroke]
 * @property {number} [thickness]
 * @property {number} [opacity]
 * @property {number} [anchor]
 * @property {boolean} [closed]
 * @property {boolean} [curved]
 * @property {boolean} [dashed]
 * @property {boolean} [bold]
 * @property {boolean} [turned]
 */

/** @typedef {{ width: number, height: number, scale: number, shapes: Shape[] }} Figure */

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {Uint8Array} bytes */
export const decode = (bytes) => decoder.decode(bytes);

/** @type {Map<number, number>[]} */
const widths = [];

/**
 * Adds up the widths in DejaVu Sans as cairo does, so that a picture has the same layout everywhere.
 * @param {string} text
 * @param {number} size
 * @param {boolean} [bold]
 */
function measure(text, size, bold) {
  const { runs, missing, unitsPerEm } = fonts[bold ? 1 : 0];
  const known = (widths[bold ? 1 : 0] ??= new Map(runs.flatMap(([first, run]) => run.map((w, i) => [first + i, w]))));
  let units = 0;
  for (const character of text) units += known.get(character.codePointAt(0) ?? 0) ?? missing;
  return (units * size) / unitsPerEm;
}

/**
 * @param {Uint8Array} json
 * @param {Uint8Array} pixels Those of all its images, in order.
 * @returns {Figure}
 */
function readFigure(json, pixels) {
  const figure = JSON.parse(decode(json));
  let used = 0;
  for (const shape of figure.shapes) {
    if (shape.kind === "image") shape.pixels = pixels.subarray(used, (used += 3 * shape.columns * shape.rows));
    if (shape.kind === "text") shape.width = measure(shape.text, shape.size, shape.bold);
  }
  return figure;
}

/**
 * @param {(name: "graphviz" | "pdf") => any} loadPart Gives a large part of the site, which is fetched at its first use.
 * @returns {Record<string, Service>}
 */
export function sharedServices(loadPart) {
  return {
    compose: (text) => decode(text).normalize("NFC"),
    fold: (text) => decode(text).toLowerCase().toUpperCase().toLowerCase(),
    measure: (text, size, weight) => String(measure(decode(text), Number(decode(size)), decode(weight) === "bold")),
    graphviz: (graph) => loadPart("graphviz").layOut(decode(graph)),
    png: (json, pixels) => png(readFigure(json, pixels)),
    pdf: (json, pixels) => loadPart("pdf").pdf(readFigure(json, pixels)),
  };
}

/**
 * The one way out of the program, which host/bridge.js calls.
 * @param {Record<string, Service>} services
 * @returns {(name: string, strings: Uint8Array[]) => { ok: boolean, bytes: Uint8Array }}
 */
export function serving(services) {
  const encoder = new TextEncoder();
  return (name, strings) => {
    try {
      if (!Object.hasOwn(services, name)) throw new Error(`there is no service "${name}".`);
      const answer = services[name](...strings) ?? "";
      return { ok: true, bytes: typeof answer === "string" ? encoder.encode(answer) : answer };
    } catch (error) {
      return { ok: false, bytes: encoder.encode(error instanceof Error ? error.message : String(error)) };
    }
  };
}
