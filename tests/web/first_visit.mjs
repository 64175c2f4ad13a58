// For the benchmark: opens the site with an empty cache, and prints what was fetched, gzipped, up to a first result
// and up to a first graph.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { serve } from "../../src/web/tools/serve.js";
import { launch, ROOT, Tab } from "./support.mjs";

const site = join(ROOT, "build/web");
const [browser, server] = await Promise.all([launch(), serve(site, 0)]);
const fetched = new Set();
server.on("request", ({ url }) => fetched.add(url.split("?")[0].replace(/\/$/, "/index.html")));
const gzipped = () => [...fetched].reduce((sum, path) => sum + gzipSync(readFileSync(join(site, path))).length, 0);

const tab = new Tab(await browser.newPage());
const started = performance.now();
await tab.page.goto(`http://localhost:${server.address().port}/`);
await tab.page.getByText("Ready").waitFor();
await tab.run('print(search.astar(search.load("romania")))');
const [seconds, result] = [(performance.now() - started) / 1000, gzipped()];
await tab.run('plot.show(tree.id3(data.load("restaurant")))');
console.log(JSON.stringify({ seconds, result, graph: gzipped() }));
await browser.close();
server.close();
