// The manual and the lessons as the page reads them, made from the project's own Markdown and scripts.
import { Marked } from "marked";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";

/** @typedef {{ id: string, text: string }} Heading */
/** @typedef {{ title: string, lessons: { name: string, summary: string, source?: string }[] }} Part */
/** @typedef {{ manual: { name: string, title: string, headings: Heading[] }[], lessons: Part[] }} Contents */

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/**
 * @param {string} path
 * @param {unknown} value
 */
export function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

/**
 * The class of a fenced block, by the words after its fence. Only an example gets buttons.
 * @type {Record<string, string>}
 */
const BLOCK_CLASSES = { lua: "lua runs", "lua no-run": "lua" };

/**
 * @param {string} text
 * @param {string} [language]
 */
function codeBlock(text, language = "") {
  if (language === "output") return `<div class="printed"><small>It prints</small><pre>${escaped(text)}</pre></div>`;
  return `<pre class="${BLOCK_CLASSES[language] ?? ""}">${escaped(text)}</pre>`;
}

/**
 * HTML in the Markdown stays text, but for comments and for the source and description of an image.
 * @param {string} markdown
 * @param {(target: string) => string | null} locate The address on the site of a relative link, if it has one.
 * @param {(source: string) => string} [sizeOf] The attributes that give the size of the image at an address.
 */
export function render(markdown, locate, sizeOf = () => "") {
  /** @type {Heading[]} */
  const headings = [];
  /** @type {(target: string, description: string) => string} */
  const image = (target, description) => {
    const source = /^\w+:|^\//.test(target) ? null : locate(target);
    if (!source) return escaped(description);
    return `<img loading="lazy" src="${escaped(source)}" alt="${escaped(description)}"${sizeOf(source)}>`;
  };
  /** @type {import("marked").RendererObject} */
  const renderer = {
    code: ({ text, lang }) => codeBlock(text, lang),
    // A type such as "gini"|"entropy" may break at its bars, and so leaves room for the rest of a table's row.
    codespan: ({ text }) => `<code>${escaped(text).replaceAll("|", "|<wbr>")}</code>`,
    image: ({ href, text }) => image(href, text),
    html({ text }) {
      const images = [...text.matchAll(/<img [^>]*?src="([^"]*)"(?:[^>]*?alt="([^"]*)")?/g)];
      return (
        images.map((found) => image(found[1], found[2] ?? "")).join(" ") || escaped(text.replace(/<!--.*?-->/gs, ""))
      );
    },
    heading({ tokens, depth, text }) {
      // The same anchors as GitHub makes, which the manual's links use.
      const id = text
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-");
      headings.push({ id, text: text.replaceAll("`", "") });
      return `<h${depth} data-heading="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
    },
    link({ href, tokens }) {
      const words = this.parser.parseInline(tokens);
      if (/^(https?|mailto):/.test(href))
        return `<a href="${escaped(href)}" target="_blank" rel="noreferrer">${words}</a>`;
      const address = locate(href);
      return address
        ? `<a href="${escaped(address)}"${address[0] === "#" ? "" : ' target="_blank"'}>${words}</a>`
        : words;
    },
  };
  return { html: new Marked({ renderer }).parse(markdown, { async: false }), headings };
}

/**
 * With its size known, a picture has its room before it loads, and so a link to a heading below it lands there.
 * @param {string} path
 */
function sizeAttributes(path) {
  return /^<svg [^>]*?( width="[\d.]+" height="[\d.]+")/.exec(readFileSync(path, "latin1"))?.[1] ?? "";
}

/**
 * The pages in the order in which the README's table first links to them.
 * @param {string} root
 */
function pageNames(root) {
  const table = readFileSync(join(root, "README.md"), "utf8").match(/^\|.*/gm) ?? [];
  const listed = [...table.join("").matchAll(/\(docs\/([\w-]+)\.md/g)].map((link) => link[1]);
  const files = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" });
  const present = files.filter((file) => file.endsWith(".md")).map((file) => file.slice(0, -3));
  return [...new Set([...listed.filter((name) => present.includes(name)), ...present.sort()])];
}

/**
 * @param {string} root The project's folder.
 * @param {string} site
 * @param {Part[]} lessons
 */
export function writeManual(root, site, lessons) {
  const names = pageNames(root);
  const references = names.filter((name) => name.startsWith("reference/"));
  const manual = [...names, "reference"].map((name) => {
    /** @param {string} target */
    const locate = (target) => {
      const [file, heading] = target.split("#");
      const path = file ? posix.join(posix.dirname(name), file).replace(/\.md$|\/$/, "") : name;
      if (names.includes(path) || path === "reference") return `#manual/${path}${heading ? `:${heading}` : ""}`;
      if (path.startsWith("..") || !/\.(svg|png)$/.test(path) || !existsSync(join(root, "docs", path))) return null;
      mkdirSync(dirname(join(site, "manual", path)), { recursive: true });
      copyFileSync(join(root, "docs", path), join(site, "manual", path));
      return `manual/${path}`;
    };
    const markdown =
      name === "reference"
        ? `# Reference\n\n${references.map((page) => `- [${posix.basename(page)}](${page}.md)`).join("\n")}`
        : readFileSync(join(root, "docs", `${name}.md`), "utf8");
    const { html, headings } = render(markdown, locate, (source) => sizeAttributes(join(site, source)));
    writeJson(join(site, "manual", `${name}.json`), { html });
    return { name, title: headings[0]?.text ?? name, headings };
  });
  for (const lesson of lessons.flatMap((part) => part.lessons)) {
    writeJson(join(site, "lessons", `${lesson.name}.json`), lesson);
    delete lesson.source;
  }
  writeJson(join(site, "contents.json"), { manual, lessons });
}
