"use strict";
// Plays a stepping page by pressing its Next button.
{
  const [play, speed, next, first] = ["play", "speed", "next", "first"].map((id) => document.getElementById(id));
  let timer = null;

  function stop() {
    clearTimeout(timer);
    timer = null;
    play.textContent = "Play";
  }

  function carryOn() {
    if (next.disabled) return stop();
    play.textContent = "Pause";
    timer = setTimeout(
      () => {
        next.click();
        carryOn();
      },
      1000 / (Number(play.dataset.speed) * Number(speed.value)),
    );
  }

  play.addEventListener("click", () => {
    if (timer !== null) return stop();
    if (next.disabled) first.click();
    carryOn();
  });
  // Stepping by hand takes over. The clicks that this script makes are not trusted ones.
  for (const kind of ["click", "input"]) {
    document.querySelector("nav").addEventListener(kind, (event) => event.isTrusted && stop());
  }
  document.addEventListener("keydown", (event) => event.defaultPrevented && stop());
  if (!location.hash && !matchMedia("(prefers-reduced-motion: reduce)").matches) carryOn();
}
