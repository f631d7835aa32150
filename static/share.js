// Share links in the browser: the fragment, the dialog and downloads. The codec is the server's.

import { copyText } from "./actions.js";
import { notify } from "./notices.js";
import { caseOf, currentCase, edit, openCase } from "./state.js";

const FROM_ADDRESS = "link in the address";
const dialog = document.getElementById("share");
const form = dialog.querySelector("form");
let displaced = false;

function save(name, text) {
  const url = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

const setFragment = (fragment) => history.replaceState(history.state, "", location.pathname + fragment);

// A link in the address becomes an input, and so takes the same path as one that was pasted or dropped.
function openAddress() {
  if (!/^#v\d/.test(location.hash)) return;
  const link = { box: "call", name: FROM_ADDRESS, text: location.hash };
  displaced = ["inspect", "drift"].some((view) => caseOf(view).inputs.length);
  openCase({ view: "inspect", inputs: [link] }, { inPlace: true });
}

// The server found a link among the inputs, and sent the case that it holds.
function openLinked({ from: [box, name], case: opened }) {
  const inPlace = name === FROM_ADDRESS;
  const current = currentCase();
  current.inputs = current.inputs.filter((input) => input.box !== box || input.name !== name);
  if (!inPlace) edit(() => {});
  if (openCase(opened, { inPlace }) || (inPlace && displaced)) notify("Opened a shared case. What you had here is kept.", { back: true });
}

function drawDialog() {
  form.reset();
  for (const part of form.querySelectorAll("#share-answer, #share-outputs")) part.replaceChildren();
  dialog.showModal();
  htmx.trigger(form, "show");
}

document.addEventListener("case:shown", ({ detail }) => {
  dialog.close();
  if (detail.newEntry) openAddress();
});
document.addEventListener("case:edited", () => location.hash && setFragment(""));

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  const linked = detail.target.querySelector(":scope > [data-open-now]");
  if (linked) setTimeout(() => linked.isConnected && openLinked(JSON.parse(linked.dataset.openNow)));
  const report = detail.target.querySelector(":scope > [data-save-now]");
  if (report) save("toolcall-report.html", JSON.parse(report.dataset.saveNow));
  report?.remove();
});

// A link that was made before the latest choice must not be copied.
const outputs = document.getElementById("share-outputs");
let previewOpen = false;
form.addEventListener("input", ({ target }) => target.name && (outputs.inert = true));
form.addEventListener("htmx:beforeSwap", () => (previewOpen = Boolean(form.querySelector("#share-preview[open]"))));
form.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.elt !== form || detail.xhr.status !== 200) return;
  outputs.inert = (detail.requestConfig.parameters.own ?? "") !== form.elements.own.value;
  form.querySelector("#share-preview")?.toggleAttribute("open", previewOpen);
  // The dialog opened before it had this button.
  if (document.activeElement.id === "share-close") document.getElementById("share-copy")?.focus();
});
form.addEventListener("htmx:sendError", () => dialog.close());
form.addEventListener("submit", (event) => event.preventDefault());

document.getElementById("share-open").addEventListener("click", drawDialog);
dialog.addEventListener("click", ({ target }) => {
  const link = document.getElementById("share-copy")?.dataset.link;
  if (target.id === "share-close") dialog.close();
  if (target.id === "share-save") save("toolcall-case.txt", `${link}\n`);
  if (target.id !== "share-copy") return;
  copyText(link, target);
  // Only now, and not at each keystroke: browsers sync their history.
  if (target.dataset.fits) setFragment(new URL(link).hash);
});
dialog.addEventListener("copy", (event) => {
  if (event.target.id !== "share-link") return;
  event.preventDefault(); // the field shows only the start of a long link
  event.clipboardData.setData("text/plain", document.getElementById("share-copy").dataset.link);
});
