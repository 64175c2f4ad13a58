// Adds a handout to the site, or takes one off it.
// Usage: node handout.js SITE add MOONLAB ASSIGNMENT, or node handout.js SITE remove NAME
// The files come from `moonlab assignment handout` alone, which leaves out the solution and all that is hidden.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, extname, join, posix, resolve } from "node:path";
import { render, writeJson } from "./manual.js";

/** @typedef {import("../page/assignments.js").Listed} Listed */

const DESCRIBE = `local assignment = require("moonlab.grade.assignment").load("assignment.lua")
  local facts = { title = assignment.title, submission = assignment.submission or "starter.lua" }
  io.write("\\n", require("moonlab.native.json").encode(facts))`;

const [site, action, ...operands] = process.argv.slice(2);
const index = join(site, "handouts/index.json");
/** @type {Listed[]} */
const listed = JSON.parse(readFileSync(index, "utf8"));

/** @param {string} assignment A file, its folder, or a ready one's name. */
function nameOf(assignment) {
  const path = resolve(assignment);
  const name = basename(path) === "assignment.lua" ? basename(dirname(path)) : basename(path, ".lua");
  return name.replace(/[^\p{L}\p{N}_-]+/gu, "-");
}

/**
 * @param {string} moonlab
 * @param {string} assignment
 * @param {string} folder Empty.
 */
function add(moonlab, assignment, folder) {
  execFileSync(moonlab, ["assignment", "handout", assignment, folder], { stdio: ["ignore", "ignore", "inherit"] });
  const printed = execFileSync(moonlab, ["-E", "-e", DESCRIBE], { cwd: folder, encoding: "utf8" });
  /** @type {Listed} */
  const entry = { name: nameOf(assignment), ...JSON.parse(printed.slice(printed.lastIndexOf("\n"))) };
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  /** @type {Record<string, string>} */
  const files = { [entry.submission]: "" };
  for (const name of names.filter((name) => statSync(join(folder, name)).isFile())) {
    files[name] = readFileSync(join(folder, name), "base64");
  }
  /** @param {string} target A picture of the handout's goes into the brief itself. */
  const locate = (target) => {
    const [picture, type] = [
      files[posix.normalize(target)],
      { ".svg": "svg+xml", ".png": "png", ".jpg": "jpeg" }[extname(target)],
    ];
    return picture && type ? `data:image/${type};base64,${picture}` : null;
  };
  const brief = join(folder, "brief.md");
  const { html } = render(existsSync(brief) ? readFileSync(brief, "utf8") : `# ${entry.title}`, locate);
  writeJson(join(site, "handouts", `${entry.name}.json`), { ...entry, brief: html, files });
  const at = listed.findIndex(({ name }) => name === entry.name);
  writeJson(index, at < 0 ? [...listed, entry] : listed.with(at, entry));
  console.log(
    `${at < 0 ? "Added" : "Replaced"} "${entry.title}" at #assignment/${entry.name}: ${Object.keys(files).join(", ")}`,
  );
}

/** @param {string} unwanted */
function remove(unwanted) {
  const kept = listed.filter(({ name }) => name !== unwanted);
  if (kept.length === listed.length) {
    console.error(
      `The site has no handout "${unwanted}". It has: ${kept.map(({ name }) => name).join(", ") || "none"}`,
    );
    process.exit(2);
  }
  writeJson(index, kept);
  rmSync(join(site, "handouts", `${unwanted}.json`), { force: true });
}

if (action === "remove") {
  remove(operands[0]);
} else {
  const folder = mkdtempSync(join(tmpdir(), "moonlab-"));
  try {
    add(resolve(operands[0]), operands[1], folder);
  } catch (error) {
    if (!Object(error).status) throw error;
    process.exitCode = Object(error).status; // moonlab has said why
  } finally {
    rmSync(folder, { recursive: true });
  }
}
