// Bundles the page, its worker and the command with esbuild.
import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import opentype from "opentype.js";

const WEB = fileURLToPath(new URL("..", import.meta.url));
const FONTS = "/usr/share/fonts/truetype/dejavu";

/** @param {string} file */
function widthsOf(file) {
  const font = opentype.parse(new Uint8Array(readFileSync(join(FONTS, file))).buffer, { lowMemory: true });
  /** @type {[number, number[]][]} */
  const runs = [];
  for (const [code, glyph] of Object.entries(font.tables.cmap.glyphIndexMap)) {
    const [run, width] = [runs.at(-1), font.glyphs.get(glyph).advanceWidth ?? 0];
    if (run && run[0] + run[1].length === Number(code)) run[1].push(width);
    else runs.push([Number(code), [width]]);
  }
  return { runs, missing: font.glyphs.get(0).advanceWidth, unitsPerEm: font.unitsPerEm };
}

/**
 * A script that draws a graph cannot wait for a promise. Graphviz's loader holds its WebAssembly in a string and has
 * nothing to wait for, so it is made synchronous, which workers and Node.js allow.
 * @param {string} loader
 */
function withoutWaiting(loader) {
  const instantiating = "WebAssembly.instantiate(binary,imports)";
  if (!loader.includes(instantiating)) throw new Error("The loader of @viz-js/viz has changed.");
  return loader
    .replace(instantiating, "{instance:new WebAssembly.Instance(new WebAssembly.Module(binary),imports)}")
    .replace(/\b(async|await) /g, "")
    .replace("import.meta.url", '""');
}

/**
 * @param {string} objects The folder in which Emscripten linked the program.
 * @param {string} site
 * @param {string} version
 * @returns {Promise<string[]>} The files that went in.
 */
export async function bundle(objects, site, version) {
  const widths = JSON.stringify(["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"].map(widthsOf));
  /** @type {import("esbuild").Plugin} */
  const plugin = {
    name: "moonlab",
    setup({ onResolve, onLoad, initialOptions }) {
      const loader = join(objects, initialOptions.platform === "node" ? "command.js" : "worker.js");
      onResolve({ filter: /^generated:loader$/ }, () => ({ path: loader }));
      onResolve({ filter: /^generated:widths$/ }, ({ path }) => ({ path, namespace: "widths" }));
      onLoad({ filter: /./, namespace: "widths" }, () => ({
        contents: `export default JSON.parse(${JSON.stringify(widths)})`,
      }));
      onLoad({ filter: /viz.lib.backend\.js$/ }, ({ path }) => ({
        contents: withoutWaiting(readFileSync(path, "utf8")),
      }));
    },
  };
  /** @type {import("esbuild").BuildOptions} */
  const shared = {
    absWorkingDir: WEB,
    outdir: site,
    bundle: true,
    minify: true,
    metafile: true,
    charset: "utf8",
    target: ["es2022", "safari16.4"],
    define: { BUILD: JSON.stringify(version) },
    loader: { ".lua": "text", ".ttf": "base64" },
    alias: { fonts: FONTS, viz: "./node_modules/@viz-js/viz" },
    external: ["html2canvas", "dompurify", "canvg"], // jsPDF needs them only to draw web pages
    plugins: [plugin],
  };
  const parts = { graphviz: "runtime/graphviz.js", pdf: "runtime/pdf.js" };
  // A worker loads a part as a script that sets a global, and Node.js loads the same file as a module.
  const footer = { js: 'if (typeof module === "object") module.exports = moonlabPart;' };
  const results = await Promise.all([
    build({ ...shared, entryPoints: { page: "page/main.js", worker: "runtime/worker.js" } }),
    build({ ...shared, entryPoints: { page: "page/styles/page.css" } }),
    build({ ...shared, entryPoints: parts, globalName: "moonlabPart", footer }),
    build({ ...shared, entryPoints: { cli: "runtime/cli.js" }, platform: "node" }),
  ]);
  return results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}).map((input) => join(WEB, input)));
}
