// Each part of a page of forms saves by itself, so that what is typed in the others stays.
"use strict";

async function answerTo(url, body) {
  const reply = await fetch(url, { method: "POST", body }).catch(() => null);
  const text = await reply?.text().catch(() => "");
  return text && one("main", new DOMParser().parseFromString(text, "text/html"));
}

function note(text, kind) {
  const line = Object.assign(document.createElement("p"), { className: `note ${kind}`, textContent: text });
  line.setAttribute("role", kind === "error" ? "alert" : "status");
  return line;
}

// A request for each file, so that one which is too large or unreadable holds up no other.
function requestsOf(form, submitter) {
  const input = one("[type=file]", form);
  return (input?.files.length ? [...input.files] : [null]).map((file) => {
    const body = new FormData(form, submitter);
    if (file) body.set(input.name, file);
    return body;
  });
}

async function savePart(part, form, submitter) {
  const requests = requestsOf(form, submitter);
  const noDoubleTap = sleep(DOUBLE_TAP); // or the second click would land on what takes its place
  const notes = [];
  let saved;
  part.setAttribute("aria-busy", true);
  form.classList.remove("edited"); // until it is edited again, even before the answer
  all(".outcome .note", part).forEach((line) => line.remove());
  for (const [done, body] of requests.entries()) {
    if (requests.length > 1) one(".outcome", part).replaceChildren(note(`Reading ${done + 1} of ${requests.length}…`, ""));
    const main = await answerTo(form.getAttribute("action"), body);
    if (!main) notes.push(note("The server does not answer, so this is not saved. Try again.", "error"));
    else if (!one(`#${part.id}`, main)) notes.push(...main.children); // a question, or a refusal
    else {
      saved = one(`#${part.id}`, main);
      notes.push(...all(":scope > .note", main));
    }
  }
  await noDoubleTap;
  part.removeAttribute("aria-busy");
  if (notes.some((line) => line.matches(".error"))) form.classList.add("edited");
  if (saved) {
    for (const edited of all("form.edited[id]", part)) one(`#${edited.id}`, saved)?.replaceWith(edited);
    if (one("details[open]", part)) one("details", saved)?.setAttribute("open", "");
    part.replaceWith(saved);
  }
  const outcome = one(".outcome", saved ?? part);
  outcome.replaceChildren(...notes);
  outcome.focus({ preventScroll: true });
  outcome.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const part = event.target.closest("[data-part]");
  if (!part || event.defaultPrevented) return;
  event.preventDefault();
  if (!part.hasAttribute("aria-busy")) savePart(part, event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => target.closest("[data-part] form")?.classList.add("edited"));
document.addEventListener("focusin", ({ target }) => target.id === "feed" && target.select());

// Files that are dropped on a part go to its upload form, and otherwise to the page's first.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    const zone = one(".drop", event.target.closest?.("[data-part]") ?? null) ?? one(".drop");
    if (!zone || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type === "dragover") return;
    one("[type=file]", zone).files = event.dataTransfer.files;
    if (zone.matches("form")) zone.requestSubmit();
  });
}
document.addEventListener("dragleave", () => one(".over")?.classList.remove("over"));
