// Round trips. htmx makes them; this module puts the case in each, and keeps the page steady across them.

import { announce } from "./notices.js";
import { currentCase } from "./state.js";
import { resendUploads } from "./uploads.js";

const TYPING_PAUSE = 120;
const SLOW = 400;
const RETRY = 1500;

const offline = document.getElementById("offline");
const progress = document.getElementById("progress");
let pause, polling, latest;
const asked = new Map(); // by result: the case that it answers
const underneath = new Map(); // by result: where the reader was in a list, while one of its items has the whole result

const view = () => document.getElementById(currentCase().view);
const isResult = (element) => element?.classList.contains("result");

export function refresh({ typing = false } = {}) {
  clearTimeout(pause);
  const result = view().querySelector(".result");
  result.ariaBusy = "true";
  latest = null;
  pause = setTimeout(() => htmx.trigger(view().querySelector("[data-refresh]"), "refresh"), typing ? TYPING_PAUSE : 0);
}

// Another case is read from its top. One that the reader comes back to stays where it was left.
export function rewindIfNew() {
  const result = view().querySelector(".result");
  if (asked.get(result) === JSON.stringify(currentCase())) return;
  underneath.delete(result);
  result.scrollTop = 0;
  scrollTo({ top: 0 });
}

htmx.defineExtension("case", {
  onEvent(name, event) {
    if (name !== "htmx:configRequest") return;
    // It would carry the fragment, and so a shared case, into a header.
    delete event.detail.headers["HX-Current-URL"];
    event.detail.headers["Content-Type"] = "application/json";
  },
  encodeParameters(_request, values) {
    return JSON.stringify({ case: currentCase(), values });
  },
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (!isResult(detail.target)) return;
  latest = detail.xhr;
  asked.set(detail.target, JSON.stringify(currentCase()));
  clearInterval(polling);
  polling = setInterval(() => offline.hidden && htmx.trigger(progress, "poll"), SLOW);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status) offline.hidden = true;
  if (detail.xhr !== latest) return;
  clearInterval(polling);
  polling = null;
  progress.replaceChildren();
  if (detail.xhr.status) detail.target.ariaBusy = "false";
});

document.addEventListener("htmx:sendError", () => {
  offline.hidden = false;
  clearTimeout(pause);
  pause = setTimeout(refresh, RETRY);
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target === progress) detail.shouldSwap = Boolean(polling) && detail.xhr.status === 200;
  if (!isResult(detail.target)) return;
  // An answer to text that has changed since is never shown.
  if (detail.xhr !== latest || (detail.xhr.status === 410 && resendUploads())) detail.shouldSwap = false;
  else keepSteady(detail.target);
});

// A swap rebuilds the result, which would lose what is unfolded, scrolled and focused in it.
function keepSteady(result) {
  const subpage = () => result.querySelector("[data-subpage]");
  const wasInside = Boolean(subpage());
  const place = placeIn(result);
  for (const status of result.closest(".view").querySelectorAll("[data-status]")) status.replaceChildren();
  queueMicrotask(() => {
    returnTo((wasInside && !subpage() && underneath.get(result)) || place, result);
    if (subpage() && !wasInside && place.focused) {
      underneath.set(result, place);
      result.scrollTop = 0;
      result.scrollIntoView();
    }
    const destination = document.getElementById(place.focused?.dataset.leadsTo ?? "");
    destination?.focus({ preventScroll: true });
    destination?.scrollIntoView();
    announce((result.querySelector("[data-announce]") ?? result.querySelector(".verdict"))?.textContent.trim() ?? "");
  });
}

function placeIn(result) {
  const focused = result.contains(document.activeElement) ? document.activeElement : null;
  return {
    folds: [...result.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]),
    scrolls: [result, ...result.querySelectorAll("[data-keep-scroll]")].map((pane) => [pane.id, pane.scrollTop, pane.scrollLeft]),
    pageTop: scrollY,
    focused,
    nth: focused && alike(result, focused).indexOf(focused),
  };
}

function returnTo({ folds, scrolls, pageTop, focused, nth }, result) {
  for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
  if (focused) refocus(result, focused, nth);
  for (const [id, top, left] of scrolls) document.getElementById(id)?.scrollTo({ top, left });
  scrollTo({ top: pageTop });
  for (const list of result.querySelectorAll("[data-keep-scroll]")) revealCurrent(list);
}

function revealCurrent(list) {
  const edges = (selector) => list.querySelector(selector)?.getBoundingClientRect();
  const [row, column, frame] = [edges("[aria-current]"), edges("thead .chosen"), list.getBoundingClientRect()];
  const top = edges("thead th")?.bottom ?? frame.top; // a table's head stays in place, over its rows
  if (row && (row.top < top || row.bottom > frame.bottom)) list.scrollTop += row.top - (top + frame.bottom - row.height) / 2;
  if (column?.right > frame.right) list.scrollLeft += column.right - frame.right;
}

const purposeOf = (control) => control.dataset.tool ?? `${control.name}=${control.value}`;
const alike = (result, old) =>
  [...result.querySelectorAll("[data-option], [data-tool]")].filter((control) => purposeOf(control) === purposeOf(old));

function refocus(result, old, nth) {
  const twin = old.hasAttribute("aria-current")
    ? result.querySelector("[aria-current]")
    : (document.getElementById(old.id) ?? alike(result, old)[nth]);
  let fold = twin;
  while ((fold = fold?.parentElement.closest("details"))) fold.open = true;
  (twin && !twin.disabled ? twin : result).focus({ preventScroll: true });
}
