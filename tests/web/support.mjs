// What the browser tests share: the site under a path of its own, headless Chromium, and a student's actions.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../src/web/tools/serve.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const NATIVE = join(ROOT, "build/moonlab");
export const CLI = join(ROOT, "build/web/cli.js");
export const packageOf = createRequire(join(ROOT, "src/web/package.json"));

const scratch = mkdtempSync(join(tmpdir(), "moonlab-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A fresh folder that holds `files`, an object of name: text. */
export function folder(files = {}) {
  const path = mkdtempSync(join(scratch, "folder-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return path;
}

/** What the native program prints. */
export function native(words, cwd = folder()) {
  const env = { ...process.env, XDG_CACHE_HOME: join(ROOT, "build/cache") };
  return execFileSync(NATIVE, words, { cwd, env, encoding: "utf8" });
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return packageOf("playwright-core").chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** One tab, driven as a student would. */
export class Tab {
  constructor(page) {
    this.page = page;
    this.output = page.locator("#output");
    this.editor = page.locator("#editor .cm-content");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async write(code) {
    await this.editor.focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(code);
  }

  code() {
    return this.editor
      .locator(".cm-line")
      .allTextContents()
      .then((lines) => lines.join("\n"));
  }

  /** Waits for the job to end, or to ask for a line, and gives all that the output shows. */
  async settled() {
    await this.page
      .getByRole("status")
      .getByText(/^(Finished|Ended|Stopped|Waiting|Go on)/)
      .waitFor({ state: "attached" });
    return (await this.output.locator("> *").allTextContents()).join("\n");
  }

  async start(code) {
    await this.write(code);
    await this.page.click("#run");
  }

  async run(code) {
    await this.start(code);
    return this.settled();
  }

  async enter(line) {
    await this.page.locator("#entry .cm-content").focus();
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press("Enter");
    return this.settled();
  }

  async open(files) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.click("#open");
    await (
      await chooser
    ).setFiles(Object.entries(files).map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) })));
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}

/**
 * Serves a copy of the site for the tests of one file. `visit` opens it in a fresh profile, and fails the test if
 * the page raises an error, or asks for anything that is not a file of the site.
 */
export function useSite() {
  const host = folder();
  const site = { folder: join(host, "courses/ai 101") };
  cpSync(join(ROOT, "build/web"), site.folder, { recursive: true, filter: (path) => !path.includes("handouts/") });
  writeFileSync(join(site.folder, "handouts/index.json"), "[]");
  let browser, server;
  before(async () => {
    [browser, server] = await Promise.all([launch(), serve(host, 0)]);
    site.server = server;
    site.url = `http://localhost:${server.address().port}/courses/ai%20101/`;
  });
  after(async () => {
    await browser.close();
    server.close();
  });

  site.anotherTab = async (context, hash = "") => {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(site.url + hash);
    await tab.page.locator("#file-name option").first().waitFor({ state: "attached" });
    return tab;
  };
  site.visit = async (test, hash = "", options = {}) => {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
    context.setDefaultTimeout(60_000);
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("request", (request) => request.url().startsWith(site.url) || faults.push(request.url()));
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return site.anotherTab(context, hash);
  };
  return site;
}
