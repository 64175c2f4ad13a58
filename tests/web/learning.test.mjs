import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, NATIVE, native, ROOT, useSite } from "./support.mjs";

const site = useSite();
const namesIn = (path, ending) =>
  readdirSync(join(ROOT, path)).flatMap((name) => (name.endsWith(ending) ? [name.slice(0, -ending.length)] : []));

test("every page of the manual and every lesson opens", async (t) => {
  const { page } = await site.visit(t);
  await page.getByRole("link", { name: /^Tutorial/ }).waitFor();
  const linked = await page.locator("#learn a").evaluateAll((links) => links.map((link) => link.hash));
  for (const name of namesIn("docs", ".md")) assert.ok(linked.includes(`#manual/${name}`), name);
  for (const name of namesIn("scripts/lessons", ".lua")) assert.ok(linked.includes(`#lesson/${name}`), name);
  await page.getByRole("searchbox").fill("search.astar");
  await page.getByRole("link", { name: /astar/ }).first().click();
  await page.getByRole("heading", { name: /astar/ }).first().waitFor();
  await page.goBack();
  await page.getByRole("searchbox").waitFor();
});

test("an example runs with a click, after those that it builds on, and can be edited", async (t) => {
  const tab = await site.visit(t, "#manual/tutorial");
  const examples = tab.page.locator(".example");
  await examples.last().getByRole("button", { name: "Run" }).click();
  await tab.page
    .locator("#status")
    .getByText(/Finished|Ended/)
    .waitFor();
  for (const example of await examples.all()) {
    await example.getByRole("button", { name: "Run" }).click();
    assert.notEqual(await tab.settled(), "");
    assert.deepEqual(await tab.output.locator(".error").allTextContents(), []);
  }
  await examples.nth(1).getByRole("button", { name: "Edit a copy" }).click();
  await tab.page.click("#run");
  assert.match(await tab.settled(), /solved/);
});

test("an example prints what the manual shows under it, also when the reader goes back to it", async (t) => {
  const tab = await site.visit(t, "#manual/program");
  const example = tab.page.locator(".example", { hasText: "math.random" }).first();
  const printed = example.locator("+ .printed");
  const squeezed = (text) => text.replace(/\s+/g, " ").trim();
  for (let press = 1; press <= 2; press++) {
    await example.getByRole("button", { name: "Run" }).click();
    assert.equal(squeezed(await tab.settled()), squeezed(await printed.locator("pre").innerText()));
  }
  assert.equal(await printed.getByRole("button").count(), 0);
});

test("a picture that an example saves is shown once, and the manual's own can be enlarged", async (t) => {
  const tab = await site.visit(t, "#manual/neural");
  for (const page of ["neural", "tutorial"]) {
    await tab.page.goto(`${site.url}#manual/${page}`);
    await tab.page.getByRole("heading", { name: page === "neural" ? "Neural nets" : "The first hour" }).waitFor();
    await tab.page.locator(".example", { hasText: "plot.save" }).first().getByRole("button", { name: "Run" }).click();
    await tab.output.getByText(/^Saved examples\/.*\.svg$/).waitFor();
    assert.equal(await tab.output.locator("img").count(), 1, page);
  }
  await tab.page.getByRole("button", { name: /^The states that the search met/ }).click();
  await tab.page.locator("dialog img").evaluate((image) => image.decode());
});

test("an example that needs the installed program says so, also when it only stands above", async (t) => {
  const tab = await site.visit(t, "#manual/experiments");
  await tab.page.locator(".example").last().getByRole("button", { name: "Run" }).click();
  await tab.output.getByText("An example above this one failed").first().waitFor();
  assert.match(await tab.output.locator(".error").first().innerText(), /only in the installed program/);
});

test("a type in the reference links to its description", async (t) => {
  const { page } = await site.visit(t, "#manual/reference/tree");
  await page.getByRole("link", { name: "Dataset", exact: true }).first().click();
  const heading = page.getByRole("heading", { name: "Dataset", exact: true });
  assert.ok((await heading.boundingBox()).y < 200);
});

test("a lesson waits between its steps, and shows its pictures, on a phone too", async (t) => {
  const phone = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true, colorScheme: "dark" };
  const tab = await site.visit(t, "#lesson/heuristics", phone);
  await tab.button("Start the lesson").tap();
  assert.doesNotMatch(await tab.settled(), /^2\. /m);
  while ((await tab.page.locator("#status").innerText()).startsWith("Waiting")) {
    await tab.button("Enter").tap();
    await tab.settled();
  }
  assert.match(await tab.settled(), /^1\. .*^2\. /ms);
  assert.match(await tab.page.locator("#status").innerText(), /Finished/);
  assert.ok((await tab.output.locator("img").count()) > 0);
  for (const part of ["Learn", "Files", "Code", "Output"]) {
    await tab.button(part).tap();
    const overflowing = (root) =>
      [...root.querySelectorAll("header, .bar, #side > *")].filter((e) => e.scrollWidth > 360);
    assert.deepEqual(await tab.page.locator("body").evaluate(overflowing), [], part);
  }
});

test("a lesson checks the reader's answers and functions", async (t) => {
  const tab = await site.visit(t, "#lesson/hanoi");
  await tab.button("Start the lesson").click();
  assert.doesNotMatch(await tab.settled(), /Seven moves/);
  assert.match(await tab.enter("14"), /Not quite/);
  assert.match(await tab.enter("15"), /Right: 15\s+Seven moves/);
  assert.match(await tab.enter("function moves(n) return 2 * n end"), /Not yet. moves\(1\) gives 2/);
  assert.match(await tab.enter("function moves(n) return 2 ^ n - 1 end"), /Right\. Here is ours/);
});

test("a handout is added, worked on, marked as natively, and handed in", async (t) => {
  const here = folder();
  native(["assignment", "copy", "search", "week1"], here);
  const handout = (...words) => execFileSync("node", [join(ROOT, "src/web/tools/handout.js"), site.folder, ...words]);
  handout("add", NATIVE, join(here, "week1"));
  const master = (name) => readFileSync(join(here, "week1", name), "utf8");

  const published = JSON.parse(readFileSync(join(site.folder, "handouts/week1.json"), "utf8"));
  const texts = Object.values(published.files).map((file) => Buffer.from(file, "base64").toString());
  const everything = [...texts, published.brief, readFileSync(join(site.folder, "moonlab.wasm"), "latin1")].join();
  const hidden = master("assignment.lua").matchAll(/BEGIN HIDDEN\n(.*?)-- END HIDDEN/gs);
  const secrets = [master("solution.lua").slice(-400), ...[...hidden].map((part) => part[1].trim())];
  assert.ok(secrets.length > 2 && secrets.some((secret) => /^seed = \d+/.test(secret)));
  assert.deepEqual(Object.keys(published.files).sort(), ["assignment.lua", "brief.md", published.submission]);
  for (const kind of ["variants", "mistakes"]) {
    for (const name of readdirSync(join(here, "week1", kind))) secrets.push(master(`${kind}/${name}`).slice(0, 200));
  }
  for (const secret of secrets) assert.ok(!everything.includes(secret), secret);

  const tab = await site.visit(t);
  await tab.page.getByRole("link", { name: published.title, exact: true }).click();
  await tab.button(`Edit ${published.submission}`).click();
  const asInTheBrief = `moonlab grade assignment.lua ${published.submission} --question "A*"`;
  assert.match(await tab.enter(asInTheBrief), /FAIL +0\/\d +A\*/);
  // The best mark would hide a difference, so one of the solution's functions is spoilt.
  const work = master("solution.lua").replace(
    /\nreturn (\w+)\n$/,
    "\nfunction $1.ucs(problem) return $1.bfs(problem) end\nreturn $1\n",
  );
  assert.notEqual(work, master("solution.lua"));
  await tab.write(work);
  await tab.button("Mark").click();
  await tab.page
    .locator("#status")
    .getByText(/Marking/)
    .waitFor();
  const marks = await tab.settled();
  assert.match(await tab.output.locator(".lost-marks").first().innerText(), /uniform-cost/);

  await tab.page.reload();
  const { name, bytes } = await tab.download(tab.button("Download to hand in"));
  assert.deepEqual([name, bytes.toString()], [published.submission, work]);
  const desk = folder({ [name]: bytes });
  native(["assignment", "handout", join(here, "week1"), "handout"], desk);
  assert.equal(marks.trim(), native(["grade", "handout/assignment.lua", name], desk).trim());

  handout("remove", "week1");
  assert.deepEqual(readdirSync(join(site.folder, "handouts")), ["index.json"]);
});
