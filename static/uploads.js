// Sends a file to the server once. It answers with the decoded text, or with a token for a large file.

import { currentCase, edit, settings } from "./state.js";

const kept = new Map(); // by token: the files to send again if the server is restarted

export async function upload(file, name) {
  if (file.size > settings.maxUpload) {
    const limit = `${settings.maxUpload / 2 ** 20} MB`;
    throw new Error(`It is larger than the page's limit of ${limit}. Open it from a terminal: toolcall-inspector FILE`);
  }
  const input = await send(file, name);
  if (input.upload) kept.set(input.upload, file);
  return input;
}

// Whether any lost file of the current case is being sent again.
export function resendUploads() {
  const lost = currentCase().inputs.filter((input) => kept.has(input.upload));
  const resend = async (input) => {
    const file = kept.get(input.upload);
    kept.delete(input.upload);
    input.upload = (await upload(file, input.name)).upload;
  };
  if (lost.length) Promise.allSettled(lost.map(resend)).then(() => edit(() => {}));
  return lost.length > 0;
}

// XMLHttpRequest, because fetch cannot report an upload's progress.
function send(file, name) {
  const status = document.getElementById("progress");
  const bar = document.createElement("progress");
  const label = document.createElement("label");
  label.append("Opening ", bar);
  const showSoon = setTimeout(() => status.replaceChildren(label), 300);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/uploads?name=${encodeURIComponent(name.toWellFormed())}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = (event) => (bar.value = event.loaded / (event.total || 1));
    request.onload = () => (request.status === 200 ? resolve(JSON.parse(request.response)) : reject(new Error(request.response)));
    request.onerror = () => reject(new Error("It could not be read, or the server has stopped."));
    request.send(file);
  }).finally(() => {
    clearTimeout(showSoon);
    label.remove();
  });
}
