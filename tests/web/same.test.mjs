import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI, folder, native, ROOT, useSite } from "./support.mjs";

const site = useSite();
const SEEDED = join(ROOT, "tests/web/seeded.lua");
const command = (words, options) => spawnSync(process.execPath, [CLI, ...words], { encoding: "utf8", ...options });

test("seeded searches, games, trees and evolutions print the same in the page as natively", async (t) => {
  const tab = await site.visit(t);
  await tab.run(`local out = io.open("printed.txt", "w")
    function print(...) for _, value in ipairs{ ... } do out:write(tostring(value), "\\n") end end
    ${readFileSync(SEEDED, "utf8")}`);
  assert.deepEqual(await tab.output.locator(".error").allTextContents(), []);
  const printed = (await tab.download(tab.output.getByRole("button", { name: "Download" }))).bytes.toString();
  const [here, script] = [folder(), (await tab.download(tab.page.locator("#download"))).bytes.toString()];
  native(["-e", ` ${script}`], here);
  assert.ok(printed.length > 10_000);
  assert.equal(printed, readFileSync(join(here, "printed.txt"), "utf8"));
});

test("the command takes arguments, files and standard input, and gives a status", () => {
  const script = 'io.open("out.txt", "w"):write(arg[1], io.read("a")) print(data.read("è.csv")) os.exit(3)';
  const cwd = folder({ "script.lua": script, "è.csv": "a,b\n1,x\n2,y\n" });
  const run = command(["script.lua", "word "], { cwd, input: "typed\n" });
  assert.deepEqual([run.status, run.stderr], [3, ""]);
  assert.match(run.stdout, /2 rows/);
  assert.equal(readFileSync(join(cwd, "out.txt"), "utf8"), "word typed\n");
  const piped = spawnSync("sh", ["-c", `"$0" "$1" -e 'while true do print(1) end' | head -1`, process.execPath, CLI], {
    timeout: 60_000,
  });
  assert.deepEqual([piped.status, String(piped.stdout)], [0, "1\n"]);
  const failed = command(["-e", "serach.bfs()"]);
  assert.equal(failed.status, 1);
  assert.match(failed.stderr, /^moonlab: \(command line\):1: .*search/s);
});

test("the command runs a lesson and marks a handout as the native program does", () => {
  const cwd = folder();
  native(["assignment", "handout", "games", "."], cwd);
  const marking = ["grade", "assignment.lua", join(ROOT, "scripts/assignments/games/solution.lua")];
  for (const words of [["lesson", "trees"], marking]) assert.equal(command(words, { cwd }).stdout, native(words, cwd));
});
