// Short messages from the page itself, rather than from the server.

const banner = document.getElementById("notice");

export function notify(message, { back = false } = {}) {
  banner.querySelector("span").textContent = message;
  banner.querySelector("[data-back]").hidden = !back;
  banner.hidden = false;
}

export function announce(message) {
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== message) announcer.textContent = message;
}

const dismiss = () => (banner.hidden = true);

banner.querySelector("[data-dismiss]").addEventListener("click", dismiss);
banner.querySelector("[data-back]").addEventListener("click", () => history.back());
document.addEventListener("case:shown", dismiss);
