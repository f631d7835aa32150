// What controls in the server's HTML do. Each is declared on its element by a data attribute.

import { focusBox, select } from "./boxes.js";
import { announce, notify } from "./notices.js";
import { chooseFinding, currentCase, openCase, setOptions, showTool, showView } from "./state.js";

export async function copyText(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    notify("The browser did not allow copying. Select the text and copy it by hand.");
    return;
  }
  announce("Copied");
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1200);
}

// A file that is not in a box has no text to select, so its line is shown under the finding instead.
function reveal(element) {
  if (getSelection().toString() && element.contains(getSelection().anchorNode)) return;
  if (!select(JSON.parse(element.dataset.select))) element.querySelector(".excerpt")?.toggleAttribute("hidden");
  if (element.dataset.finding) chooseFinding(element.dataset.finding);
  markChosenFinding();
}

function markChosenFinding() {
  for (const item of document.querySelectorAll(".view:not([hidden]) [data-finding]")) {
    const chosen = item.classList.toggle("chosen", item.dataset.finding === currentCase().options.finding);
    if (chosen) item.closest("details")?.toggleAttribute("open", true);
  }
}

document.addEventListener("htmx:afterSwap", markChosenFinding);

// A step such as "next failure" starts from the answer on the page, so one taken before it arrives waits for it.
const waiting = [];
const isBusy = () => document.querySelector(".view:not([hidden]) > .result").ariaBusy === "true";
const controlFor = (key) => [...document.querySelectorAll(".view:not([hidden]) [data-key]")].find((c) => c.dataset.key === key);

const press = (button) => ("tool" in button.dataset ? showTool(button.dataset.tool) : setOptions({ [button.name]: button.value }));

function takeSteps(...keys) {
  waiting.push(...keys);
  while (waiting.length && !isBusy()) {
    const button = controlFor(waiting.shift());
    if (button && !button.disabled) press(button);
  }
}

document.addEventListener("htmx:afterRequest", () => queueMicrotask(takeSteps));
for (const name of ["case:shown", "htmx:sendError"]) document.addEventListener(name, () => (waiting.length = 0));

const CLICKS = {
  "a[href]": () => {},
  "button[data-key]": (button) => takeSteps(button.dataset.key),
  "button[data-option], button[data-tool]": press,
  "[data-options]": (element) => setOptions(JSON.parse(element.dataset.options)),
  "[data-open]": (element) => openCase(JSON.parse(element.dataset.open)),
  "[data-copy]": (button) => copyText(JSON.parse(button.dataset.copy), button),
  "[data-view]": (button) => showView(button.dataset.view),
  "[data-focus]": (button) => focusBox(button.dataset.focus),
  "#clear": () => currentCase().inputs.length && openCase({ view: currentCase().view }),
  "[data-swap]": (button) => swapBoxes(...button.dataset.swap.split(" ")),
  "[data-select]": (element, event) => {
    event.preventDefault(); // it may sit on a line that folds
    reveal(element);
  },
};

function swapBoxes(first, second) {
  const other = { __proto__: null, [first]: second, [second]: first };
  const swapped = (input) => ({ ...input, box: other[input.box] ?? input.box, name: other[input.name] ?? input.name });
  openCase({ ...currentCase(), inputs: currentCase().inputs.map(swapped) });
}

document.addEventListener("click", (event) => {
  const element = event.target.closest(Object.keys(CLICKS).join());
  if (element) CLICKS[Object.keys(CLICKS).find((selector) => element.matches(selector))](element, event);
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-option]")) return;
  const value = target.type === "checkbox" && !target.checked ? "" : target.value;
  setOptions({ [target.name]: value }, { typing: target.matches("input[type=search], input[type=text]") });
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
  const arrows = event.target.closest("[data-keep-scroll]") ? { ArrowDown: "j", ArrowUp: "k" } : {};
  const key = arrows[event.key] ?? event.key;
  const control = controlFor(key);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else if (!(event.repeat && isBusy())) takeSteps(key); // a held key stops when it is let go
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  const carrier = detail.target.querySelector(":scope > [data-copy-now]");
  if (!carrier) return;
  copyText(JSON.parse(carrier.dataset.copyNow), detail.target);
  carrier.remove();
});
