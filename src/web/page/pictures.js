// Pictures and pages that a script made. None of their markup ever joins the page: SVG is shown as an image, in which
// nothing runs or loads, and HTML goes into a frame with no rights.
import { button, dialog, download, element } from "./dom.js";
import { bytesOf, endingOf, nameOf } from "./paths.js";

/** @type {Record<string, string>} */
const IMAGE_TYPES = { svg: "image/svg+xml", png: "image/png", jpg: "image/jpeg", jpeg: "image/jpeg" };
const LARGEST_SHOWN = 30 << 20;

/**
 * The address is data: and not blob:, which would have the page's rights if it were opened in a tab.
 * @param {HTMLImageElement} image
 * @param {Uint8Array} bytes
 * @param {string} ending
 */
function setImage(image, bytes, ending) {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  image.src = `data:${IMAGE_TYPES[ending]};base64,${btoa(binary)}`;
  return image;
}

/** @param {string} html */
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/**
 * A copy of a table's words, and nothing else of it.
 * @param {string} html
 */
function tableFrom(html) {
  const [source, table] = [parse(html).querySelector("table"), element("table")];
  if (source?.caption) table.createCaption().append(source.caption.textContent);
  for (const row of source?.rows ?? []) {
    const cells = [...row.cells].map((cell) => {
      const className = cell.className === "number" ? "number" : "";
      return element(cell.tagName === "TH" ? "th" : "td", { className }, cell.textContent);
    });
    table.append(element("tr", { className: row.className === "marked" ? "marked" : "" }, ...cells));
  }
  return table;
}

/**
 * `narrowest` is the least width at which the picture can be read, and `focus` the point that the step is about.
 * @typedef {{ picture: number[], table: string, sentence: string, narrowest?: number, focus?: number[] }} Step
 */

/**
 * Steps through the run that a page of plot.save holds as data.
 * @param {{ parts: string[], steps: Step[] }} run
 * @param {string} note
 */
function stepper({ parts, steps }, note) {
  const last = steps.length - 1;
  const [image, table] = [element("img"), element("div", { className: "table" })];
  const pane = element("div", { className: "pane" }, image);
  const [sentence, count] = [element("p", { ariaLive: "polite" }), element("span", { className: "soft" })];
  const slider = element("input", { type: "range", min: "0", max: String(last), value: "0", ariaLabel: "Step" });
  const back = button("Back", () => go(slider.valueAsNumber - 1));
  const next = button("Next", () => go(slider.valueAsNumber + 1), { style: "accent" });
  /** @param {number} to */
  function go(to) {
    slider.value = String(to);
    const at = slider.valueAsNumber;
    setImage(image, bytesOf(steps[at].picture.map((part) => parts[part]).join("")), "svg");
    const { narrowest = 0, focus } = steps[at];
    image.style.minWidth = `${Number(narrowest)}px`;
    image.onload = () => {
      image.style.minHeight = `${(narrowest * image.naturalHeight) / image.naturalWidth}px`;
      if (focus) pane.scrollLeft = focus[0] * pane.scrollWidth - pane.clientWidth / 2;
    };
    image.alt = sentence.textContent = steps[at].sentence;
    table.replaceChildren(tableFrom(steps[at].table));
    count.textContent = `Step ${at + 1} of ${last + 1}`;
    [back.ariaDisabled, next.ariaDisabled] = [String(at === 0), String(at === last)];
  }
  slider.oninput = () => go(slider.valueAsNumber);
  const controls = element("div", { className: "controls" }, back, next, slider, count);
  controls.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && event.target !== slider) go(slider.valueAsNumber + move);
  };
  go(0);
  const beside = element("div", { className: "beside" }, pane, table);
  return element("div", { className: "stepper" }, controls, sentence, beside, element("small", {}, note));
}

/** @param {string} html */
function pageView(html) {
  const page = parse(html);
  try {
    const note = page.querySelector(".note")?.textContent ?? "";
    return stepper(JSON.parse(page.querySelector("script#steps")?.textContent ?? ""), note);
  } catch {
    // It is some other page. The frame inherits the rule that nothing may be loaded, but that rule does not cover
    // a look-up of a host's name, which these elements can cause.
    const reaching = "link, meta, base, script, iframe, frame, object, embed, template, noscript, math, form";
    for (const part of page.querySelectorAll(reaching)) part.remove();
    for (const link of page.querySelectorAll("a, area")) link.replaceWith(...link.childNodes);
    const frame = element("iframe", { title: "A page that the script made" });
    frame.setAttribute("sandbox", "");
    const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
    const rule = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
    frame.srcdoc = `<!doctype html>${rule}${page.documentElement.outerHTML}`;
    return frame;
  }
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function canPreview(path, bytes) {
  return bytes.length <= LARGEST_SHOWN && (endingOf(path) === "html" || Object.hasOwn(IMAGE_TYPES, endingOf(path)));
}

/**
 * @param {string} path One that can be previewed.
 * @param {Uint8Array} bytes
 * @returns {HTMLElement}
 */
function preview(path, bytes) {
  if (endingOf(path) === "html") return pageView(new TextDecoder().decode(bytes));
  return setImage(element("img", { alt: nameOf(path) }), bytes, endingOf(path));
}

/**
 * Shows a picture or a page as large as the window allows.
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {string} [title]
 */
export async function enlarge(path, bytes, title = nameOf(path)) {
  const choice = await dialog(title, [preview(path, bytes)], ["Close", "Download"], "large");
  if (choice === "Download") download(nameOf(path), bytes);
}

/**
 * A file's name and buttons, under its picture if it has one that is not shown already.
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {{ caption?: string, title?: string, isShown?: boolean }} looks
 */
export function fileCard(path, bytes, { caption = "", title, isShown = false }) {
  const save = button("Download", () => download(nameOf(path), bytes), { icon: "download", style: "quiet" });
  const bar = element("figcaption", {}, element("span", {}, caption), save);
  const card = element("figure", {}, bar);
  if (!isShown && canPreview(path, bytes)) {
    const shown = preview(path, bytes);
    if (title && shown instanceof HTMLImageElement) shown.alt = title;
    card.prepend(shown);
    save.before(button("Enlarge", () => enlarge(path, bytes, title), { icon: "expand", style: "quiet" }));
  }
  return card;
}

/**
 * The picture of plot.show.
 * @param {string} svg
 * @param {string} title
 * @param {(() => Promise<string | null>) | undefined} askForSteps It gives the page that steps through the run.
 */
export function pictureCard(svg, title, askForSteps) {
  const card = fileCard("picture.svg", bytesOf(svg), { title: title || "Picture" });
  if (!askForSteps) return card;
  const stepThrough = async () => {
    const page = await askForSteps();
    if (!page) return step.replaceWith("Run it again to see its steps.");
    const stepping = fileCard("steps.html", bytesOf(page), { title });
    card.replaceWith(stepping);
    stepping.scrollIntoView({ block: "start" });
    /** @type {HTMLElement | null} */ (stepping.querySelector(".accent"))?.focus({ preventScroll: true });
  };
  const step = button("Step through", stepThrough, { icon: "steps", style: "accent" });
  card.querySelector("figcaption span")?.append(step);
  return card;
}
