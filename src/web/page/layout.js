// Which parts of the page show, and how large. A wide window has them side by side, and a phone one at a time.
import { byId, icon } from "./dom.js";
import { recall, remember } from "./settings.js";

/** @typedef {"learn" | "files" | "code" | "output"} Part */

/** @type {Part[]} */
const PARTS = ["learn", "files", "code", "output"];
const narrow = matchMedia("(max-width: 860px)");
const { body, documentElement: root } = document;

function showChoice() {
  for (const part of PARTS) {
    byId(`view-${part}`).ariaPressed = String(part === (narrow.matches ? body.dataset.view : body.dataset.side));
  }
}

/** @param {"learn" | "files" | "none"} side */
function setSide(side) {
  body.dataset.side = side;
  byId("learn").hidden = side !== "learn";
  byId("files").hidden = side !== "files";
  remember("side", side);
  showChoice();
}

/** @param {boolean} isHidden The output then has the editor's room too. */
export function hideCode(isHidden) {
  body.classList.toggle("code-hidden", isHidden);
  /** @type {HTMLElement} */ (byId("enlarge").lastElementChild).textContent = isHidden ? "Show code" : "Hide code";
}

/** @param {Part} part */
export function showPart(part) {
  body.dataset.view = part;
  if (part === "learn" || part === "files") setSide(part);
  if (part === "code") hideCode(false);
  showChoice();
}

/**
 * Lets the pointer and the arrow keys move a divider. The style sheet reads its place as a percentage.
 * @param {string} id
 * @param {number} usual
 */
function setUpDivider(id, usual) {
  const divider = byId(id);
  /** @param {number} percent */
  const place = (percent) => {
    const kept = Math.round(Math.max(15, Math.min(80, percent)) * 10) / 10;
    body.style.setProperty(`--${id}`, `${kept}%`);
    divider.ariaValueNow = String(kept);
    return kept;
  };
  Object.assign(divider, { role: "separator", tabIndex: 0 });
  /** @param {number} percent */
  const move = (percent) => {
    divider.classList.add("moved");
    remember(id, place(percent));
  };
  place(recall(id) ?? usual);
  divider.classList.toggle("moved", recall(id) !== null);
  divider.onpointerdown = (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, x, y }) => {
    if (!divider.hasPointerCapture(pointerId)) return;
    const whole = /** @type {HTMLElement} */ (divider.parentElement).getBoundingClientRect();
    const isUpright = divider.offsetHeight > divider.offsetWidth;
    move(100 * (isUpright ? (x - whole.x) / whole.width : (y - whole.y) / whole.height));
  };
  divider.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -3, ArrowUp: -3, ArrowRight: 3, ArrowDown: 3 }[key];
    if (step) move(Number(divider.ariaValueNow) + step);
  };
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");
  system.onchange = () => (root.dataset.theme = recall("theme") ?? systemTheme());
  root.dataset.theme = recall("theme") ?? systemTheme();
  byId("theme").onclick = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    remember("theme", root.dataset.theme === systemTheme() ? null : root.dataset.theme);
  };
}

export function setUpLayout() {
  for (const holder of document.querySelectorAll("button")) {
    if (holder.dataset.icon) holder.prepend(icon(holder.dataset.icon));
  }
  setUpTheme();
  setUpDivider("side-divider", 37);
  setUpDivider("pane-divider", 45);
  setSide(recall("side") ?? "learn");
  for (const part of PARTS) {
    byId(`view-${part}`).onclick = () =>
      !narrow.matches && body.dataset.side === part ? setSide("none") : showPart(part);
  }
  byId("home").onclick = () => showPart("learn");
  byId("enlarge").onclick = () => hideCode(!body.classList.contains("code-hidden"));
  narrow.onchange = showChoice;
}
