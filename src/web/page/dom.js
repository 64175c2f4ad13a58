// Small helpers for building the page. Text always goes in as text, never as markup.

/** @type {Record<string, string>} */
const ICONS = {
  back: "M15 5l-7 7 7 7",
  book: "M12 6C10 4.5 7 4 3 4v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2zm0 0v14",
  check: "M4 13l5 5L20 7",
  code: "M8 7l-5 5 5 5m8-10l5 5-5 5",
  download: "M12 4v11m-5-4l5 5 5-5M4 20h16",
  erase: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  expand: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  folder: "M3 5h6l2 3h10v11H3z",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4.2 4.2 0 0 0-6-6l-1 1m2 4a4 4 0 0 0-6 0l-3 3a4.2 4.2 0 0 0 6 6l1-1",
  moon: "M11 3a9 9 0 1 0 10 10A7.5 7.5 0 0 1 11 3z",
  pencil: "M4 20l1-5L16 4l4 4L9 19z",
  play: "M7 4.5v15l12-7.5z",
  plus: "M12 5v14M5 12h14",
  steps: "M5 5v14l10-7zm14 0v14",
  stop: "M6 6h12v12H6z",
  terminal: "M4 6l6 6-6 6m9 0h7",
  upload: "M12 16V5m-5 4l5-5 5 5M4 20h16",
};

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon ${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ icon?: string, style?: string, hint?: string }} [looks] A button with no label is known by its hint.
 */
export function button(label, action, looks = {}) {
  const made = element("button", { type: "button", className: looks.style ?? "", onclick: () => action() }, label);
  if (looks.icon) made.prepend(icon(looks.icon));
  if (looks.hint) made.title = made.ariaLabel = looks.hint;
  return made;
}

let toastTimer = 0;

/**
 * Shows a sentence for a few seconds.
 * @param {string} sentence
 * @param {...Node} buttons
 */
export function toast(sentence, ...buttons) {
  const shown = element("div", {}, sentence, ...buttons);
  shown.onclick = () => shown.remove();
  byId("toast").replaceChildren(shown);
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => shown.remove(), buttons.length > 0 ? 15000 : 7000);
}

/**
 * Shows a sentence above everything, until it is withdrawn with "".
 * @param {string} sentence
 */
export function warn(sentence) {
  byId("trouble").textContent = sentence;
  byId("trouble").hidden = !sentence;
}

/**
 * Opens a dialog, and gives the choice that closed it, or "" for Escape. Enter takes the first choice.
 * @param {string} title
 * @param {(Node | string)[]} content
 * @param {string[]} choices
 * @param {string} [style]
 * @returns {Promise<string>}
 */
export function dialog(title, content, choices, style = "") {
  const buttons = choices.map((value, i) => element("button", { value, className: i === 0 ? "primary" : "" }, value));
  const form = element("form", {}, element("h2", {}, title), ...content);
  form.append(element("p", { className: "buttons" }, ...buttons));
  const box = element("dialog", { className: style, ariaLabel: title }, form);
  form.onsubmit = (event) => {
    event.preventDefault();
    box.close(/** @type {HTMLButtonElement} */ (event.submitter).value);
  };
  document.body.append(box);
  box.showModal();
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      resolve(box.returnValue);
    };
  });
}

/**
 * Saves bytes on the computer.
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
