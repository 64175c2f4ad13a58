import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./support.mjs";

const site = useSite();

test("the first script draws a search, which can be stepped through and saved", async (t) => {
  const tab = await site.visit(t);
  await tab.page.click("#run");
  assert.match(await tab.settled(), /^A\*: solved in 4 actions, cost 418/);
  assert.ok(await tab.output.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth > 300)));
  const { bytes } = await tab.download(tab.output.getByRole("button", { name: "Download" }));
  assert.match(bytes.toString(), /^<svg.*>Bucharest</s);

  await tab.button("Step through").click();
  await tab.output.getByText("Step 1 of").waitFor();
  await tab.page.keyboard.press("Enter");
  await tab.page.keyboard.press("ArrowRight");
  assert.match(await tab.output.locator(".stepper").innerText(), /Step 3 of.*expands Sibiu.*Rimnicu Vilcea/s);
});

test("Stop ends an endless loop, an endless flood and a wait", async (t) => {
  const tab = await site.visit(t);
  await tab.start('io.open("log.txt", "w"):write("kept"):close() print("begun") while true do pcall(error) end');
  await tab.output.getByText("begun").waitFor();
  await tab.page.click("#stop");
  assert.match(await tab.settled(), /begun\nStopped/);
  assert.match(await tab.enter('io.open("log.txt"):read("a")'), /\nkept$/);

  await tab.start('for i = 1, math.huge do print("line " .. i) end');
  await tab.page.locator("#output.cut").waitFor();
  await tab.page.keyboard.press("Control+.");
  const lines = (await tab.settled()).split("\n");
  assert.ok(lines.length <= 5001);
  assert.match(lines.at(-2), /^line \d{4,}$/);

  await tab.run("answer = 42 io.read()");
  await tab.page.click("#stop");
  await tab.settled();
  assert.equal(await tab.run("print(answer)"), "nil");
});

test("the prompt knows the script's locals, waits for the rest of a statement, and remembers", async (t) => {
  const tab = await site.visit(t);
  await tab.run("local base = 40");
  await tab.enter("local function more(n)");
  await tab.enter("return base + n");
  await tab.enter("end");
  assert.match(await tab.enter("more(2), { 1, 2 }"), /\n42\t\{ ?1, 2 ?\}$/);
  await tab.enter("plot.line{ 1, 4, 9 }");
  assert.equal(await tab.output.locator("img").count(), 1);
  await tab.page.reload();
  await tab.page.locator("#entry .cm-content").press("ArrowUp");
  assert.equal(await tab.page.locator("#entry .cm-content").innerText(), "plot.line{ 1, 4, 9 }");
});

test("an error marks its line and links to it, also in another file", async (t) => {
  const tab = await site.visit(t);
  await tab.open({ "helper.lua": "return function(t)\n  return t.missing.x\nend" });
  await tab.editor.getByText("missing").waitFor();
  await tab.page.selectOption("#file-name", "main.lua");
  assert.match(await tab.run("local x = 1\nprint(serach.bfs)\n"), /^main\.lua:2: .*search/s);
  assert.equal(await tab.editor.locator(".error-line").innerText(), "print(serach.bfs)");

  assert.match(await tab.run('require("helper")({})'), /helper\.lua:2: attempt to index/);
  await tab.output
    .getByRole("button", { name: /helper\.lua:2/ })
    .first()
    .click();
  assert.equal(await tab.page.inputValue("#file-name"), "helper.lua");
  assert.equal(await tab.page.locator(".cm-activeLineGutter").innerText(), "2");

  await tab.write("print(1)\nif 1 != 2 then end");
  await tab.editor.locator(".cm-lintRange-error").hover();
  assert.match(await tab.page.locator(".cm-diagnostic").innerText(), /~=/);
});

test("the editor completes names and gives help, by keyboard", async (t) => {
  const { page, ...tab } = await site.visit(t);
  await tab.editor.fill("");
  await page.keyboard.type("search.ast");
  await page.getByRole("option", { name: "astar", exact: true }).waitFor();
  await page.keyboard.press("Tab");
  assert.equal(await tab.editor.innerText(), "search.astar");
  await page.keyboard.press("F1");
  assert.match(await page.locator(".cm-tooltip-hover .help").innerText(), /^search\.astar\(.*heuristic/s);
  await page.keyboard.insertText('(search.load("romania"), { max_nodes = -1 })');
  await page.keyboard.press("Control+Enter");
  await tab.output.locator(".error").waitFor();
  await page.keyboard.press("Control+;");
  await page.keyboard.type("6 * 7\n");
  await tab.output.getByText("42", { exact: true }).waitFor();
});

test("a game and ELIZA can be played", async (t) => {
  const tab = await site.visit(t);
  assert.match(await tab.run('minimax.play(minimax.load("tictactoe"), { depth = 9, seed = 1 })'), /Your move.*: $/);
  assert.match(await tab.enter("5"), /The machine plays \d/);
  await tab.enter("quit");
  assert.match(await tab.page.locator("#status").innerText(), /Finished/);
  await tab.enter("moonlab eliza");
  assert.match(await tab.enter("I am unhappy about my café"), /I am unhappy about my café\n.*(unhappy|café)/i);
  await tab.page.click("#stop");
  await tab.settled();
  await tab.enter("moonlab lesson hanoi");
  await tab.enter("q");
  assert.match(await tab.page.locator("#status").innerText(), /Finished/);
});

test("typed input has Lua's formats, also inside a coroutine and a pcall", async (t) => {
  const tab = await site.visit(t);
  await tab.start(`print(io.read("n", "n", "l"))
    local next_line = coroutine.wrap(function() for line in io.lines() do coroutine.yield(line:upper()) end end)
    print(pcall(next_line))
    print(#io.read("a"), io.read())`);
  for (const line of ["", "3", "4.5 rest", "shout", "ab", "cd"]) await tab.enter(line);
  await tab.page.keyboard.press("Control+d");
  await tab.settled();
  await tab.page.keyboard.press("Control+d");
  assert.match(await tab.settled(), /\n3\t4\.5\t rest\nshout\ntrue\tSHOUT\nab\ncd\n6\tnil$/);
  const inEngine = "search.bfs{ start = 1, actions = io.read, result = print, goal = function() io.read() end }";
  assert.match(await tab.run(inEngine), /main\.lua:1: .*typed input cannot be read/);
});

test("the debugger pauses, steps and changes a variable, and print shows a table", async (t) => {
  const tab = await site.visit(t);
  assert.match(await tab.run("local n = 20\nmoonlab.pause()\nn = n + 1\nprint({ n })"), /main\.lua:2/);
  await tab.enter("n");
  assert.match(await tab.enter("n"), /-> print\(\{ n \}\)/);
  await tab.enter("n = n * 2");
  assert.match(await tab.enter("c"), /\{42\}$/);
});

test("no script takes the page down", async (t) => {
  const tab = await site.visit(t);
  assert.match(await tab.run("local function f() return 1 + f() end f()"), /stack overflow/);
  assert.match(await tab.run('local function f() ("x"):gsub(".", f) end f()'), /stack overflow/);
  assert.match(await tab.run('local s = ("x"):rep(1 << 20) while true do s = s .. s end'), /memory/);
  assert.match(await tab.run("coroutine.yield()"), /outside a coroutine/);
  assert.equal(await tab.run('io.write("bye \\xff") os.exit(3)'), "bye \ufffd");
  assert.match(await tab.enter("1 + 1"), /\n2$/);
});

test("what needs processes runs serially or interpreted, or says so", async (t) => {
  const tab = await site.visit(t);
  const serial = `local onemax = ga.load("onemax")
    local a, b = ga.evolve(onemax, { seed = 1, generations = 5 }), ga.evolve(onemax, { seed = 1, generations = 5, workers = 2 })
    print(a.fitness == b.fitness, search.bfs(search.load("hanoi"), { compile = true }).status)`;
  assert.equal(await tab.run(serial), "true\tsolved");
  const whole = "local f = moonlab.compile(function(n) return 2 * n end) print(f(21), moonlab.compiled(f))";
  assert.equal(await tab.run(whole), "42\tfalse\tonly the installed moonlab compiles rules");
  await tab.write("return { grid = { x = { 1, 2 } }, run = function() return { y = 1 } end }");
  assert.match(
    (await tab.enter("moonlab sweep main.lua --out runs")).split("\n").at(-1),
    /sweep.* needs separate processes/,
  );
});

test("the prompt knows the variables of a script that fails, or that ends as a module does", async (t) => {
  const tab = await site.visit(t);
  assert.match(
    await tab.run("local size = 6\nfor i = 1, 9 do\n  assert(i < 7, 'too far')\nend"),
    /main.lua:3: too far/,
  );
  assert.match(await tab.enter("size * i"), /\n42$/);
  await tab.run("local M = {}\nfunction M.double(n)\nreturn 2 * n\nend\nreturn M\n");
  assert.match(await tab.enter("M.double(4)"), /\n8$/);
});

test("the prompt runs a script afresh, with arguments", async (t) => {
  const tab = await site.visit(t);
  await tab.run("assert(not ran) ran = true print(#arg, ...)");
  assert.match(await tab.enter(`moonlab main.lua 8 "A* #1"  # a comment`), /\n2\t8\tA\* #1$/);
});

test("on a phone, stepping starts with its buttons in view", async (t) => {
  const tab = await site.visit(t, "", { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
  await tab.run('plot.show(search.astar(search.load("romania"), { trace = true }))');
  await tab.button("Step through").tap();
  await tab.output.locator(".stepper img").evaluate((image) => image.decode());
  await tab.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
  const [pane, next] = [await tab.output.boundingBox(), await tab.button("Next").boundingBox()];
  assert.ok(next.y >= pane.y && next.y + next.height <= pane.y + pane.height, `Next is at ${next.y}`);
});
