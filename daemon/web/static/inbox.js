// Votes without a reload, and the keyboard. Every page works without this.
"use strict";

const one = (selector, within = document) => within?.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const toast = one("#toast");
const undoForm = one("form", toast);
const undos = [];
let fading;
let work = Promise.resolve();

// One thing at a time, so that quick keys act in order, each on what the last one left.
function inTurn(task) {
  work = work.then(task).catch((error) => {
    say(error instanceof TypeError ? "The server cannot be reached. Try again." : error.message);
  });
}

function say(text, canUndo = false) {
  one("[role=status]", toast).textContent = text;
  undoForm.hidden = !canUndo;
  toast.classList.add("shown");
  clearTimeout(fading);
  fading = setTimeout(() => toast.matches(":focus-within") || toast.classList.remove("shown"), 8000);
}

async function post(url, fields) {
  const body = new URLSearchParams(fields);
  const reply = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } });
  const answer = await reply.json().catch(() => ({}));
  if (answer.marks) return answer;
  throw new Error(answer.error ?? "That was not saved. Reload the page, and try again.");
}

function showMarks({ key, marks }) {
  for (const button of all(`[data-paper="${key}"] [data-mark]`)) {
    const pressed = marks[button.dataset.mark];
    button.setAttribute("aria-pressed", pressed);
    button.value = pressed ? button.dataset.off : button.dataset.on;
  }
  one("#rank-again")?.removeAttribute("hidden");
}

// In Teach, each answer brings the next question and a new list.
async function turnTo(url) {
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  one("main").replaceWith(one("main", page));
  history.replaceState(null, "", url);
  scrollTo(0, 0);
  one(".question")?.focus({ preventScroll: true });
}

async function vote(button) {
  if (!button?.isConnected) return;
  const { form } = button;
  const fields = [...new FormData(form), ["action", button.value]];
  const answer = await post(form.getAttribute("action"), fields);
  undos.push(answer.undo);
  if (answer.undo.back) await turnTo(form.elements.back.value);
  else showMarks(answer);
  say(answer.text, true);
}

async function undo() {
  const last = undos.at(-1);
  if (!last) return say("There is nothing to undo.");
  const answer = await post(last.url, { csrf: undoForm.elements.csrf.value, before: last.before });
  undos.pop();
  if (last.back) await turnTo(last.back);
  showMarks(answer);
  focusOn(one(`[data-paper="${answer.key}"]`));
  say(answer.text, undos.length > 0);
}

function focusOn(paper) {
  paper?.focus({ preventScroll: true });
  paper?.scrollIntoView({ block: "nearest" });
}

const current = () => document.activeElement?.closest(".paper") ?? one(".question");

function move(step) {
  const papers = all(".paper");
  if (current()) return focusOn(papers[papers.indexOf(current()) + step]);
  focusOn(papers.find((paper) => paper.getBoundingClientRect().top >= 0) ?? papers.at(-1));
}

function press(key) {
  const control = () => one(`[data-key="${key}"]`, current());
  if (one(".question") && "ldj".includes(key)) {
    return inTurn(() => (key === "j" ? control() && turnTo(control().href) : vote(control())));
  }
  if (key === "j" || key === "k") return move(key === "j" ? 1 : -1);
  if (key === "u") return inTurn(undo);
  if (key === "/") return one("#query").select();
  if (key === "?") return one("#keys").showModal();
  if (current()) return control()?.click();
  say("Choose a paper with j or k first.");
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || one("#keys").open) return;
  if (target.matches("input, textarea, select")) return key === "Escape" && target.blur();
  if (key.length !== 1 || !"jkldsuaom/?".includes(key)) return;
  event.preventDefault();
  if (!event.repeat || "jk".includes(key)) press(key);
});

document.addEventListener("submit", (event) => {
  if (event.target.matches(".votes")) {
    event.preventDefault();
    inTurn(() => vote(event.submitter));
  } else if (event.target === undoForm && undos.length) {
    event.preventDefault();
    inTurn(undo);
  }
});

one("#show-keys").hidden = false;
one("#show-keys").addEventListener("click", () => one("#keys").showModal());
one("#feed")?.addEventListener("focus", (event) => event.target.select());
