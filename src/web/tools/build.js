// Makes the site around the program that Emscripten has linked. Handouts that were added to it stay.
// Usage: node build.js OBJECTS_FOLDER SOURCES_FOLDER SITE_FOLDER
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.js";
import { writeJson, writeManual } from "./manual.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const [objects, sources, site] = process.argv.slice(2).map((path) => resolve(path));

/**
 * The site carries other people's libraries, so it carries their licences too.
 * @param {string[]} inputs
 */
function licences(inputs) {
  const packages = new Set(inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const files = [
    ["moonlab", join(ROOT, "docs/licence.md")],
    ["Emscripten", join(objects, "emscripten-licence.txt")],
    ["musl", join(objects, "musl-licence.txt")],
    ["libc++", join(objects, "libcxx-licence.txt")],
    ["DejaVu", "/usr/share/doc/fonts-dejavu-core/copyright"],
    ...readdirSync(sources).map((name) => [name, join(sources, name, "debian/copyright")]),
    ...[...packages].sort().map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name)) ?? "package.json";
      return [folder.replace(/.*node_modules\//, ""), join(folder, file)];
    }),
  ];
  return files.map(([name, path]) => `==== ${name} ====\n\n${readFileSync(path, "utf8")}`).join("\n\n");
}

const program = readFileSync(join(objects, "worker.wasm"));
if (!program.equals(readFileSync(join(objects, "command.wasm")))) {
  throw new Error("The page and the command share one moonlab.wasm, but their links differ.");
}
mkdirSync(site, { recursive: true });
for (const folder of ["manual", "lessons"]) rmSync(join(site, folder), { recursive: true, force: true });
writeFileSync(join(site, "moonlab.wasm"), program);

const version = Date.now().toString(36);
writeFileSync(join(site, "licences.txt"), licences(await bundle(objects, site, version)));
const page = readFileSync(join(ROOT, "src/web/page/index.html"), "utf8");
writeFileSync(join(site, "index.html"), page.replaceAll("@BUILD@", version));
copyFileSync(join(ROOT, "src/web/page/icon.svg"), join(site, "icon.svg"));
// Without this, a package.json above the site could make Node.js read cli.js as another kind of module.
writeJson(join(site, "package.json"), { private: true, type: "commonjs" });
if (!existsSync(join(site, "handouts/index.json"))) writeJson(join(site, "handouts/index.json"), []);

const listing = [join(site, "cli.js"), "-E", join(ROOT, "src/web/tools/lessons.lua")];
writeManual(ROOT, site, JSON.parse(execFileSync(process.execPath, listing, { encoding: "utf8", maxBuffer: 1e8 })));
