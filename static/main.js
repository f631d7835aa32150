// Starts the page, and redraws it whenever the case changes.

import "./actions.js";
import { drawBoxes, drawFolds } from "./boxes.js";
import { refresh, rewindIfNew } from "./requests.js";
import "./share.js";
import { currentCase, followHistory, openCase, restore, settings } from "./state.js";

function draw() {
  const { view, options } = currentCase();
  for (const element of document.querySelectorAll(".view")) element.hidden = element.id !== view;
  for (const button of document.querySelectorAll("[data-view]")) button.ariaCurrent = button.dataset.view === view ? "page" : null;
  for (const field of document.querySelectorAll(`#${view} .inputs :is(input, select)[data-option]`)) {
    if (field.type === "checkbox") field.checked = options[field.name] === field.value;
    else field.value = options[field.name] ?? "";
  }
  drawBoxes();
  drawFolds();
  rewindIfNew();
  refresh();
}

document.addEventListener("case:shown", draw);
document.addEventListener("case:edited", ({ detail }) => refresh(detail));
addEventListener("popstate", followHistory);

htmx.process(document.body);
restore();
if (location.search) history.replaceState(history.state, "", location.pathname + location.hash);
if (settings.opened) openCase(settings.opened, { inPlace: true });
