// The pages that plot.save writes for a traced run, on a phone and on a projector, and the report of a sweep.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, launch, native, ROOT } from "./support.mjs";

const PHONE = { width: 390, height: 760 };
const pages = folder();
native([join(ROOT, "tests/web/stepping_pages.lua")], pages);

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** With reduced motion, an animation waits for its Play button. */
async function open(t, path, viewport, reducedMotion = "reduce") {
  const page = await browser.newPage({ viewport, reducedMotion });
  const faults = [];
  page.on("pageerror", (fault) => faults.push(fault.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(pathToFileURL(path).href);
  return page;
}

/** Runs in the page. It presses Next until the end, and measures each step. */
function measureSteps(body) {
  const by = (id) => body.querySelector(`#${id}`);
  const steps = [];
  for (let more = true; more; by("next").click()) {
    const controls = [...body.querySelectorAll("nav > *")].map((control) => control.getBoundingClientRect());
    const picture = by("picture").firstElementChild;
    const sizes = [...picture.querySelectorAll("text")].map((text) => Number(text.getAttribute("font-size")));
    steps.push({
      width: body.parentElement.scrollWidth,
      right: Math.max(...controls.map((box) => box.right)),
      countFits: by("count").scrollWidth <= by("count").clientWidth,
      places: controls.map((box) => [box.x, box.y, box.width, box.height].map(Math.round)).join(" "),
      text: Math.min(100, Math.min(...sizes) * picture.getScreenCTM().a),
    });
    more = !by("next").disabled;
  }
  return steps;
}

for (const name of readdirSync(pages).filter((file) => file.endsWith(".html"))) {
  test(`${name} fits a phone, can be read, and keeps its controls in one place`, async (t) => {
    const page = await open(t, join(pages, name), PHONE);
    const steps = await page.locator("body").evaluate(measureSteps);
    assert.equal(await page.locator("#count").innerText(), `Step ${steps.length} of ${steps.length}`);
    for (const [i, step] of steps.entries()) {
      const where = `step ${i + 1}: ${JSON.stringify(step)}`;
      assert.ok(step.width <= PHONE.width && step.right <= PHONE.width && step.countFits, where);
      assert.ok(step.text >= 9.5, where);
      assert.equal(step.places, steps[0].places, where);
    }
  });
}

test("the step is in the address, so it survives a reload and a visit elsewhere", async (t) => {
  const page = await open(t, join(pages, "search.astar.html"), PHONE);
  const shown = async () => [await page.locator("#count").innerText(), await page.locator("#slider").inputValue()];
  await page.click("#next");
  await page.click("#next");
  const third = await shown();
  assert.match(third.join(), /^Step 3 of \d+,2$/);
  assert.match(page.url(), /#step=3$/);
  await page.reload();
  assert.deepEqual(await shown(), third);
  await page.goto(pathToFileURL(join(pages, "grid.html")).href);
  await page.goBack();
  assert.deepEqual(await shown(), third);
});

test("an animation plays by itself to its end, and again from the start", async (t) => {
  const page = await open(t, join(pages, "pantry.html"), PHONE, "no-preference");
  await page.getByText("Step 52 of 52").waitFor();
  await page.getByRole("button", { name: "Play" }).waitFor();
  const restarted = await page.locator("body").evaluate((body) => {
    body.querySelector("#play").click();
    return body.querySelector("#count").textContent;
  });
  assert.equal(restarted, "Step 1 of 52");
  await page.getByText("Step 52 of 52").waitFor();
});

test("stepping by hand pauses an animation", async (t) => {
  const page = await open(t, join(pages, "route.html"), PHONE);
  for (const step of [() => page.click("#next"), () => page.keyboard.press("ArrowLeft")]) {
    await page.click("#play");
    assert.equal(await page.locator("#play").innerText(), "Pause");
    await step();
    assert.equal(await page.locator("#play").innerText(), "Play");
  }
});

test("a wide picture follows the step on a phone, and can be shown whole", async (t) => {
  const page = await open(t, join(pages, "grid.html"), PHONE);
  const scrolled = () => page.locator("#picture").evaluate((pane) => pane.scrollLeft);
  await page.locator("#slider").fill("35");
  assert.ok((await scrolled()) > 100);
  await page.getByLabel("Show the whole picture").check();
  assert.equal(await scrolled(), 0);
});

test("on a projector the words grow with the picture", async (t) => {
  const sizes = [];
  for (const viewport of [
    { width: 1280, height: 720 },
    { width: 2560, height: 1440 },
  ]) {
    const page = await open(t, join(pages, "search.astar.html"), viewport);
    const heightOf = async (selector) => (await page.locator(selector).first().boundingBox()).height;
    sizes.push(await Promise.all(["#sentence", "#table th", "#picture text"].map(heightOf)));
  }
  for (const [i, small] of sizes[0].entries()) assert.ok(sizes[1][i] > 1.5 * small, JSON.stringify(sizes));
});

test("a report shows its intervals at 1,024 pixels, and marks the extremes and their equals", async (t) => {
  const here = folder({
    "trial.lua": `return {
      grid = { method_with_a_long_name = { "poor", "good", "lucky" }, hidden_units = { 16 } },
      seeds = 6,
      run = function(p)
        local scores = { poor = 1, good = 10, lucky = 10.1 + (p.seed % 2 * 2 - 1) }
        return { score = scores[p.method_with_a_long_name] }
      end,
    }`,
  });
  native(["sweep", "trial.lua", "--out", "runs"], here);
  native(["report", "runs", "--html", "report.html"], here);
  const page = await open(t, join(here, "report.html"), { width: 1024, height: 768 });
  for (const name of ["95% interval", "rank"]) {
    const box = await page.locator("th", { hasText: name }).boundingBox();
    assert.ok(box.x + box.width <= 1024, name);
  }
  const rankOf = (name) => page.locator("tr", { hasText: name }).locator("td").last().innerText();
  assert.deepEqual(await Promise.all(["lucky", "good", "poor"].map(rankOf)), ["highest", "as high", "lowest"]);
});
