import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, native, packageOf, useSite } from "./support.mjs";

const site = useSite();
const TABLE = "\ufeffsky;wind;play\r\nsunny;1,5;yes\r\nrainy;9,5;no\r\nsunny;2,5;yes\r\nrainy;8,5;no\r\n";

test("a table is opened, and a model and pictures are saved back", async (t) => {
  const tab = await site.visit(t);
  await tab.open({ "my days.csv": TABLE });
  await tab.button("Start a script").click();
  await tab.page.click("#run");
  assert.match(await tab.settled(), /4 rows/);
  await tab.run(`local model = tree.c45(data.read("my days.csv"))
    model:save("days.model")
    for _, ending in ipairs{ "png", "pdf", "svg" } do plot.save(plot.line{ 1, 4, 9 }, "chart." .. ending) end`);
  assert.deepEqual(await tab.output.locator(".error").allTextContents(), []);
  await tab.button("Files").click();
  const saved = async (name) => (await tab.download(tab.button(`Download ${name}`))).bytes;
  const here = folder({ "days.model": await saved("days.model") });
  const predict = 'print((moonlab.load("days.model"):predict{ sky = "rainy", wind = 9 }))';
  assert.equal(native(["-e", predict, "-e", 'plot.save(plot.line{ 1, 4, 9 }, "chart.svg")'], here), "no\n");
  assert.equal((await saved("chart.svg")).toString(), readFileSync(join(here, "chart.svg"), "utf8"));
  assert.match((await saved("chart.pdf")).toString("latin1"), /^%PDF.*DejaVuSans.*%%EOF/s);
  const { data } = packageOf("fast-png").decode(await saved("chart.png"));
  assert.ok(new Set(data).size > 50, "the picture is not blank");

  const all = packageOf("fflate").unzipSync((await tab.download(tab.button("Download all"))).bytes);
  assert.deepEqual(Buffer.from(all["my days.csv"]), Buffer.from(TABLE));
});

test("work survives a reload at once after typing, and a crash of the worker", async (t) => {
  const tab = await site.visit(t);
  await tab.run('io.open("open.txt", "w"):write("never closed")');
  await tab.write('print(io.open("open.txt"):read("a")) -- è');
  await tab.page.reload();
  await tab.page.click("#run");
  assert.equal(await tab.settled(), "never closed");
  assert.equal(await tab.code(), 'print(io.open("open.txt"):read("a")) -- è');

  for (const worker of tab.page.workers()) {
    await worker.evaluate(() => setTimeout(() => reportError(new Error("a test's crash")))).catch(() => {});
  }
  await tab.output.getByText("moonlab itself stopped").waitFor();
  await tab.page.click("#run");
  assert.equal(await tab.settled(), "never closed");
});

test("a log that is opened for each line is kept whole", async (t) => {
  const tab = await site.visit(t);
  await tab.run('for i = 1, 5000 do io.open("log.txt", "a"):write(i % 10):close() end');
  assert.equal(await tab.run('print(#io.open("log.txt"):read("a"))'), "5000");
});

test("two tabs share their files, and edits that cross are both kept", async (t) => {
  const first = await site.visit(t);
  const second = await site.anotherTab(first.page.context());
  await second.write("print('second')");
  await first.editor.getByText("second").waitFor();

  // As when a tab is asleep in the background, this one no longer hears the other.
  await second.page.evaluate(() => (BroadcastChannel.prototype.postMessage = () => {}));
  await second.write("print('unheard')");
  await second.page.getByText("Saved", { exact: true }).waitFor();
  await first.write("print('first')");
  await first.page.getByText("kept as main-2.lua").waitFor();
  await first.page.reload();
  assert.equal(await first.run('dofile("main-2.lua")'), "unheard");
});

test("files are named, renamed and deleted, and nothing is overwritten unasked", async (t) => {
  const tab = await site.visit(t);
  const { page } = tab;
  await page.click("#new");
  await page.keyboard.type("main\n");
  await page.getByText("That name is taken").waitFor();
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await page.keyboard.press("Enter");
  await page.locator('#file-name option[value="mine.lua"]').waitFor({ state: "attached" });
  await tab.write("print('mine')");
  await tab.open({ "mine.lua": "print('opened')\r\n" });
  await tab.button("Keep both").click();
  await tab.button("Files").click();
  await tab.button("Rename mine-2.lua").click();
  await page.keyboard.type("theirs\n");
  await tab.button("Delete mine.lua").click();
  await tab.button("Undo").click();
  await tab.button("main.lua").click();
  assert.equal(
    await tab.run('dofile("mine.lua") dofile("theirs.lua") print(os.remove("theirs.lua"))'),
    "mine\nopened\ntrue",
  );
  await tab.button("theirs.lua").waitFor({ state: "detached" });
});

test("a link carries a script, which is shown and not run", async (t) => {
  const sender = await site.visit(t);
  const code = 'io.open("ran.txt", "w"):close() print("ciao è")';
  await sender.write(code);
  await sender.page.click("#share");
  const hash = new URL(await sender.page.getByLabel("The link").inputValue()).hash;

  const tab = await site.visit(t, hash);
  await tab.page.getByText("has not been run").waitFor();
  assert.equal(await tab.code(), code);
  assert.match(await tab.enter('(io.open("ran.txt")), #io.open("../main.lua"):read("a") > 100'), /\nnil\ttrue$/);
  await tab.page.click("#run");
  assert.match(await tab.settled(), /ciao è/);
  await tab.page.goto(site.url + hash.slice(0, -9));
  await tab.page.getByText("This link is damaged").waitFor();
});

test("a script's text and pages cannot reach the page or the network", async (t) => {
  const tab = await site.visit(t);
  const asked = [];
  site.server.on("request", (request) => request.url.includes("leak") && asked.push(request.url));
  const leak = `${site.url}leak`;
  const markup = `<img src="${leak}" onerror="top.reached = 1"><script>top.reached = 1; fetch("${leak}")</script>`;
  const output = await tab.run(`local markup = [[${markup}]]
    local function save(name, text) io.open(name, "w"):write(text):close() end
    print(markup)
    save("page.html", '<p>words</p><meta http-equiv="refresh" content="0;url=${leak}"><link rel=stylesheet href="${leak}">' .. markup)
    save("image.svg", '<svg xmlns="http://www.w3.org/2000/svg" onload="top.reached = 1"><image href="${leak}"/></svg>')
    save("steps.html", '<script id="steps">' .. require("moonlab.native.json").encode{ parts = { markup },
      steps = { { picture = { 0 }, sentence = markup, table = "<table><td>cell" .. markup } } }:gsub("<", "\\\\u003c") .. "</script>")
    save("<b>.txt", "")
    plot.show(plot.bar({ 1 }, { title = markup, labels = { markup } }))
    print(os.execute("true"), pcall(io.popen, "true"), io.open("/etc/passwd"))
    error(markup)`);
  assert.ok(output.startsWith(markup) && output.includes("Saved <b>.txt") && output.includes("cell"));
  assert.match(output, /\nnil\tfalse\tnil\t/);
  await tab.page.frameLocator("#output iframe").getByText("words").waitFor();
  assert.equal(await tab.output.locator("script, b, svg image, [onerror]").count(), 0);
  assert.equal(await tab.page.evaluate(() => window.reached), undefined);
  assert.deepEqual(asked, []);
});
