// The input boxes: typing, pasting, picking and dropping. A box shows its part of the case.

import { notify } from "./notices.js";
import { caseOf, edit, openCase, settings } from "./state.js";
import { upload } from "./uploads.js";

const SIDES = ["old", "new"];
const boxes = [...document.querySelectorAll("[data-box]")];
const viewOf = (box) => box.closest(".view").id;
const inputsOf = (box) => caseOf(viewOf(box)).inputs.filter((input) => input.box === box.dataset.box);
const isTyped = (input) => input.name === input.box && "text" in input;

export function drawBoxes() {
  for (const box of boxes) {
    const text = inputsOf(box).find(isTyped)?.text ?? "";
    const area = box.querySelector("textarea");
    if (area.value !== text.replace(/\r\n?/g, "\n")) area.value = text;
    drawFiles(box);
  }
}

// An optional part is open only for a case that uses it.
export function drawFolds() {
  for (const fold of document.querySelectorAll(".inputs details")) {
    const { options } = caseOf(viewOf(fold));
    const chosen = [...fold.querySelectorAll("[data-option]")].some((field) => options[field.name]);
    fold.open = chosen || boxes.some((box) => fold.contains(box) && inputsOf(box).length);
  }
}

function unfold(box) {
  for (const fold of document.querySelectorAll(".inputs details")) fold.open ||= fold.contains(box);
}

export function focusBox(name) {
  const area = document.getElementById(`box-${name}`);
  unfold(area);
  area.focus();
}

// Selects a finding's text. Columns count code points, and a textarea counts UTF-16 units.
export function select([source, line, column, endLine, endColumn]) {
  const box = boxes.find((candidate) => candidate.dataset.box === source && inputsOf(candidate).some(isTyped));
  if (!box) return false;
  const area = box.querySelector("textarea");
  const lines = area.value.split("\n");
  const offset = (row, count) =>
    lines.slice(0, row - 1).reduce((sum, text) => sum + text.length + 1, 0) +
    [...(lines[row - 1] ?? "")].slice(0, count - 1).join("").length;
  const start = offset(line, column);
  unfold(box);
  // Browsers scroll to a caret on focus, but not to a range.
  area.blur();
  area.setSelectionRange(start, start);
  area.focus();
  area.setSelectionRange(start, Math.max(offset(endLine, endColumn), start + 1));
  return true;
}

function drawFiles(box) {
  const inputs = inputsOf(box);
  const files = inputs.filter((input) => !isTyped(input));
  box.querySelector("[data-decoded]").textContent = inputs.find(isTyped)?.origin ?? "";
  box.querySelector(".files").replaceChildren(...files.map((file) => fileChip(box, file)));
}

function fileChip(box, file) {
  const size = file.size ?? file.text.length;
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const remove = element("button", { type: "button", className: "quiet", textContent: "✕", ariaLabel: `Remove ${file.name}` });
  remove.addEventListener("click", () => {
    change(box, (inputs) => inputs.filter((input) => input !== file), { fresh: true });
    box.querySelector("textarea").focus();
  });
  const item = element("li");
  const sizeText = size < 2 ** 20 ? `${Math.ceil(size / 1024)} KB` : `${(size / 2 ** 20).toFixed(1)} MB`;
  item.append(element("bdi", { textContent: file.name, title: file.name }), element("span", { textContent: sizeText }), remove);
  return item;
}

function change(box, update, { fresh = false, typing = false } = {}) {
  edit(
    (current) => {
      current.inputs = update(current.inputs);
      if (fresh) for (const option of box.dataset.resets.split(" ")) delete current.options[option];
    },
    { typing, view: viewOf(box) },
  );
  drawFiles(box);
}

function setText(box, text, how, origin) {
  const name = box.dataset.box;
  const typed = text ? [{ box: name, name, text, origin }] : [];
  change(box, (inputs) => [...typed, ...inputs.filter((input) => input.box !== name || !isTyped(input))], how);
}

// A side of a comparison holds one version, so new content takes its place and is not merged with it.
function putAside(box) {
  const current = caseOf(viewOf(box));
  openCase({ ...current, inputs: current.inputs.filter((input) => input.box !== box.dataset.box) });
  notify("That replaced what was in the box.", { back: true });
}

async function addFiles(box, files) {
  if (SIDES.includes(box.dataset.box) && files.length && inputsOf(box).length) putAside(box);
  for (const file of files) {
    let input;
    try {
      input = await upload(file, unusedName(box, file.name));
    } catch (error) {
      notify(`${file.name} was not opened. ${error.message}`);
      continue;
    }
    const editable = "text" in input && files.length === 1 && !("keepNames" in box.dataset);
    if (editable && !inputsOf(box).length) {
      setText(box, input.text, { fresh: true }, [file.name, ...(input.decoded ?? [])].join(", "));
      drawBoxes();
    } else {
      change(box, (inputs) => [...inputs, { ...input, box: box.dataset.box }], { fresh: true });
    }
  }
}

// Findings name their input, so no two inputs may share a name.
function unusedName(box, name) {
  const taken = [...boxes.map((other) => other.dataset.box), ...caseOf(viewOf(box)).inputs.map((input) => input.name)];
  let unused = name;
  for (let copy = 2; taken.includes(unused); copy++) unused = `${copy}/${name}`;
  return unused;
}

function onPaste(box, event) {
  const area = event.target;
  const text = event.clipboardData.getData("text/plain");
  const whole = area.selectionEnd - area.selectionStart === area.value.length;
  if (!text && event.clipboardData.files.length) {
    event.preventDefault();
    addFiles(box, [...event.clipboardData.files]);
  } else if (text.length > settings.maxEditable) {
    event.preventDefault();
    if (whole) setText(box, (area.value = ""));
    addFiles(box, [new File([text], "pasted text")]);
  } else if (text && SIDES.includes(box.dataset.box) && !inputsOf(box).every(isTyped)) {
    putAside(box);
  } else if (whole) {
    change(box, (inputs) => inputs, { fresh: true, typing: true });
  }
}

for (const box of boxes) {
  const area = box.querySelector("textarea");
  const picker = box.querySelector("input[type=file]");
  area.addEventListener("input", () => setText(box, area.value, { typing: true, fresh: !area.value }));
  area.addEventListener("paste", (event) => onPaste(box, event));
  box.querySelector("[data-pick]").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    addFiles(box, [...picker.files]);
    picker.value = "";
  });
}

const mainBoxes = () => boxes.filter((box) => !box.closest("[hidden], details"));

// A paste beside the boxes goes to the first empty one: the browser pastes wherever the focus is after this key.
document.addEventListener("keydown", (event) => {
  if (event.key?.toLowerCase() !== "v" || !(event.ctrlKey || event.metaKey) || event.target.closest("input, textarea, dialog")) return;
  mainBoxes().find((box) => !inputsOf(box).length)?.querySelector("textarea").focus();
});

// A file dropped beside the boxes goes to the first one (in Drift, the first empty one), and never navigates away.
function dropTarget(event) {
  const shown = mainBoxes();
  const fallback = viewOf(shown[0]) === "drift" ? shown.find((box) => !inputsOf(box).length) : null;
  return event.target.closest?.("[data-box]") ?? fallback ?? shown[0];
}

const markDropTarget = (target) => boxes.forEach((box) => box.classList.toggle("dropping", box === target));

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  markDropTarget(dropTarget(event));
});
document.addEventListener("dragleave", (event) => event.relatedTarget || markDropTarget(null));
document.addEventListener("drop", (event) => {
  markDropTarget(null);
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const files = [...event.dataTransfer.files];
  const sides = boxes.filter((box) => SIDES.includes(box.dataset.box));
  if (files.length === 2 && sides.includes(dropTarget(event)) && !sides.some((box) => inputsOf(box).length)) {
    files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    sides.forEach((box, index) => addFiles(box, [files[index]]));
    notify(`Comparing ${files[0].name}, as old, with ${files[1].name}. Swap the sides if it is the other way round.`);
  } else {
    addFiles(dropTarget(event), files);
  }
});
