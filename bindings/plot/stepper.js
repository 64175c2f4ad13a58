"use strict";
const { parts, steps } = JSON.parse(document.getElementById("steps").textContent);
const element = (id) => document.getElementById(id);
const last = steps.length - 1;
let at = 0;

/** Keeps the picture large enough to read, and scrolls to the part that the step is about. */
function fitPicture() {
  const [pane, { narrowest, focus }] = [element("picture"), steps[at]];
  const picture = pane.firstElementChild;
  const { width, height } = picture.viewBox.baseVal;
  picture.style.minWidth = `${narrowest}px`;
  picture.style.minHeight = `${(narrowest * height) / width}px`;
  element("fitting").hidden = pane.scrollWidth <= pane.clientWidth + 1 && pane.scrollHeight <= pane.clientHeight + 1;
  if (element("whole").checked) picture.style.minWidth = picture.style.minHeight = "";
  if (focus) {
    pane.scrollLeft = focus[0] * pane.scrollWidth - pane.clientWidth / 2;
    pane.scrollTop = focus[1] * pane.scrollHeight - pane.clientHeight / 2;
  }
}

function show(to) {
  at = Math.max(0, Math.min(last, to));
  const pane = element("picture");
  const [left, top] = [pane.scrollLeft, pane.scrollTop];
  pane.innerHTML = steps[at].picture.map((part) => parts[part]).join("");
  pane.firstElementChild.setAttribute("aria-label", steps[at].sentence);
  element("table").innerHTML = steps[at].table;
  element("sentence").textContent = steps[at].sentence;
  element("count").textContent = `Step ${at + 1} of ${last + 1}`;
  element("slider").value = at;
  element("first").disabled = element("back").disabled = at === 0;
  element("last").disabled = element("next").disabled = at === last;
  fitPicture();
  if (!steps[at].focus) pane.scrollTo(left, top);
}

function go(to) {
  show(to);
  // A page that is written into a frame, as in a notebook, has no address of its own.
  if (window === window.top) history.replaceState(null, "", `#step=${at + 1}`);
}

function followAddress() {
  show(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
}

const moves = { first: () => 0, back: () => at - 1, next: () => at + 1, last: () => last };
const keys = { Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next", End: "last" };
for (const [id, move] of Object.entries(moves)) {
  element(id).addEventListener("click", () => go(move()));
}
element("slider").max = last;
element("slider").addEventListener("input", (event) => go(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
  if (keys[event.key] && !event.altKey) {
    event.preventDefault();
    go(moves[keys[event.key]]());
  }
});
element("whole").addEventListener("change", fitPicture);
element("table").classList.toggle("unused", !steps.some((step) => step.table));
element("longest").textContent = steps.map((step) => step.sentence).sort((a, b) => b.length - a.length)[0];
window.addEventListener("resize", fitPicture);
window.addEventListener("hashchange", followAddress);
followAddress();
