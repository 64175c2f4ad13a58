// The Lua tests, on the browser's build. run.lua tells those that need something that it lacks.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { promisify } from "node:util";
import { CLI, ROOT } from "./support.mjs";

// The compiler's own tests would only compare the interpreter with itself, and slowly.
const isWanted = (path) => path.endsWith("_spec.lua") && !path.startsWith("compiler/");
const specs = readdirSync(join(ROOT, "tests/lua"), { recursive: true }).filter(isWanted);

describe("the Lua tests under Node.js", { concurrency: 2 }, () => {
  for (const spec of specs.sort()) {
    it(spec, async (t) => {
      const words = [CLI, "tests/web/run.lua", `tests/lua/${spec}`];
      const { stdout } = await promisify(execFile)(process.execPath, words, { cwd: ROOT, timeout: 300_000 });
      const { passed, skipped, failures } = JSON.parse(stdout.trim().split("\n").at(-1));
      assert.equal(Object.values(failures).join("\n\n"), "");
      const needs = Object.entries(skipped).map(([need, count]) => `${count} need ${need}`);
      if (passed === 0) t.skip(needs.join(", "));
      else t.diagnostic([`${passed} passed`, ...needs].join(", "));
    });
  }
});
