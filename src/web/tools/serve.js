// Serves a folder to this computer alone, as a plain static host would: node serve.js FOLDER [PORT]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";
import { pathToFileURL } from "node:url";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".txt": "text/plain; charset=utf-8",
};

/**
 * @param {string} folder
 * @param {number} port 0 takes any that is free.
 * @returns {Promise<import("node:http").Server>}
 */
export function serve(folder, port) {
  const server = createServer(async (request, response) => {
    try {
      const path = posix.normalize(decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
      const file = join(folder, path.replace(/\/$/, "/index.html"));
      const bytes = await readFile(file);
      response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" }).end(bytes);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  return new Promise((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", () => resolve(server)));
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [folder, port] = process.argv.slice(2);
  try {
    const address = /** @type {import("node:net").AddressInfo} */ ((await serve(folder, Number(port))).address());
    console.log(`moonlab is at http://localhost:${address.port}/ until you press Ctrl-C.`);
  } catch (error) {
    console.error(`Cannot serve on port ${port}. Choose another with --port. (${Object(error).message})`);
    process.exitCode = 1;
  }
}
