"use strict";
const { parts, steps } = JSON.parse(document.getElementById("steps").textContent);
const element = (id) => document.getElementById(id);
const last = steps.length - 1;
let at = 0;

function go(to) {
  at = Math.max(0, Math.min(last, to));
  element("picture").innerHTML = steps[at].picture.map((part) => parts[part]).join("");
  element("table").innerHTML = steps[at].table;
  element("sentence").textContent = steps[at].sentence;
  element("count").textContent = `Step ${at + 1} of ${last + 1}`;
  element("slider").value = at;
  element("first").disabled = element("back").disabled = at === 0;
  element("last").disabled = element("next").disabled = at === last;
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
go(0);
