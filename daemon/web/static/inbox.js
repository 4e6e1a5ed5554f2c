// Votes without a reload, the keyboard, and keeping one's place. Every page works without this.
"use strict";

const one = (selector, within = document) => within?.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

const TIMEOUT = 8000;
const SLOWEST_RETRY = 15000;
const DOUBLE_TAP = 450;
const READER = `papers ${document.body.dataset.reader} `;

const toast = one("#toast");
const undoForm = one("form", toast);
let fading;

function say(text, canUndo = false) {
  one("[role=status]", toast).textContent = text;
  undoForm.hidden = !canUndo;
  toast.classList.add("shown");
  clearTimeout(fading);
  fading = setTimeout(() => toast.matches(":focus-within") || toast.classList.remove("shown"), 8000);
}

function post(url, fields) {
  return fetch(url, {
    method: "POST",
    body: new URLSearchParams({ ...fields, csrf: undoForm.elements.csrf.value }),
    headers: { Accept: "application/json" },
    keepalive: true,
    signal: AbortSignal.timeout(TIMEOUT),
  });
}

async function mainOf(url) {
  const reply = await fetch(url, { signal: AbortSignal.timeout(4 * TIMEOUT) }).catch(() => null);
  const text = reply?.ok && (await reply.text().catch(() => ""));
  if (text) return one("main", new DOMParser().parseFromString(text, "text/html"));
  say("The page did not load. Try again.");
}

// The queue. An action stays in localStorage until the server has answered it, so the next page
// takes over what this one could not finish. The server knows a repeated request by its id.

const EFFECTS = {
  like: { liked: true, disliked: false },
  dislike: { liked: false, disliked: true },
  unlike: { liked: false, disliked: false },
  undislike: { liked: false, disliked: false },
  save: { saved: true, done: false },
  done: { saved: true, done: true },
  unread: { saved: true, done: false },
  dismiss: { saved: false, done: false },
};
let pending = [];
let tab; // What outlives a page in this tab: papers' marks, the undos, and the latest action.
let serial = 0;
const sending = new Set();

const pick = (marks, like) => Object.fromEntries(Object.keys(like).map((name) => [name, !!marks[name]]));
const laneOf = (job) => `${job.key} ${Object.keys(job.marks)}`;
const expected = (key) =>
  Object.assign({}, tab.marks[key], ...pending.filter((job) => job.key === key).map((job) => job.marks));

function enqueue(job) {
  tab.latest = job.id = `${Date.now()}-${1e6 + serial++}-${Math.random().toString(36).slice(2)}`;
  pending.push(job);
  localStorage.setItem(READER + job.id, JSON.stringify(job));
}

// Order matters only within a paper's vote, or within its place on the reading list.
function advance() {
  const lanes = new Set();
  for (const job of pending) {
    if (!lanes.has(laneOf(job)) && !sending.has(job.id)) send(job);
    lanes.add(laneOf(job));
  }
  sessionStorage.setItem(READER, JSON.stringify(tab));
  paint();
}

async function send(job) {
  sending.add(job.id);
  const { status, answer } = await untilAnswered(job);
  const isOver = (other) => other.id === job.id || (!answer.marks && other.undoes === job.id);
  // After a 403 the session has ended, and the action waits for the next one.
  if (status !== 403) pending.filter(isOver).forEach(({ id }) => localStorage.removeItem(READER + id));
  pending = pending.filter((other) => !isOver(other));
  tab.undos = tab.undos.filter((other) => !isOver(other));
  if (answer.marks) confirmed(job, answer);
  else if (status === 403) say("That was not saved yet. Reload the page, or sign in, and it will be.");
  else say(`That was not saved. ${answer.error ?? ""}`);
  advance();
  job.answered?.(!!answer.marks);
}

async function untilAnswered(job) {
  for (let wait = 1000; ; wait = Math.min(2 * wait, SLOWEST_RETRY)) {
    try {
      const reply = await post(job.url, { ...job.fields, request: job.id });
      const { status } = reply;
      if (reply.ok) return { status, answer: await reply.json() };
      const mayPass = status >= 500 || status === 408 || status === 429;
      if (!mayPass) return { status, answer: await reply.json().catch(() => ({})) };
    } catch {
      // No connection, or no answer in time.
    }
    say("The server does not answer. Your votes are kept here, and sent when it does.");
    await sleep(wait);
  }
}

function confirmed(job, answer) {
  tab.marks[job.key] = { ...tab.marks[job.key], ...pick(answer.marks, job.marks) };
  for (const undo of [...pending, ...tab.undos].filter((other) => other.undoes === job.id)) {
    Object.assign(undo, { text: answer.text, fields: { before: answer.undo.before } });
    if (undo.id) localStorage.setItem(READER + undo.id, JSON.stringify(undo));
  }
  if (job.id === tab.latest) say(answer.text, tab.undos.length > 0);
  one("#rank-again")?.removeAttribute("hidden");
}

function paint() {
  for (const button of all("[data-paper] [data-mark]")) {
    const { mark, on, off } = button.dataset;
    const key = button.closest("[data-paper]").dataset.paper;
    const wanted = expected(key);
    button.setAttribute("aria-pressed", tab.marks[key][mark]);
    button.setAttribute("aria-busy", wanted[mark] !== tab.marks[key][mark]);
    button.value = wanted[mark] ? off : on;
    if (mark === "saved") button.disabled = !!wanted.done;
    if (wanted[mark]) button.hidden = false;
  }
  for (const count of all("[data-shelf]")) {
    const { shelf, elsewhere } = count.dataset;
    const marks = all("[data-paper]").map((paper) => tab.marks[paper.dataset.paper]);
    const total = +elsewhere + marks.filter((has) => has[shelf] && !(shelf === "saved" && has.done)).length;
    count.textContent = `${total.toLocaleString("en")} paper${total === 1 ? "" : "s"}`;
  }
  one("#pending").textContent = pending.length ? `${pending.length} not saved yet` : "";
}

// Votes

function vote(button) {
  const { form, value: action } = button;
  const key = form.closest("[data-paper]").dataset.paper;
  const url = form.getAttribute("action");
  const job = { key, url, fields: { action }, marks: EFFECTS[action] };
  const marks = pick(expected(key), job.marks);
  const back = form.elements.undo_back?.value;
  enqueue(job);
  tab.undos = [...tab.undos.slice(-99), { key, url: url.replace(/vote$/, "undo"), undoes: job.id, marks, back }];
  say("Saving…", true);
  if (back) turnTo(form.elements.back.value, job);
  advance();
}

function undo() {
  const job = tab.undos.pop();
  if (!job) return say("There is nothing to undo.");
  enqueue(job);
  if (job.back && one(".columns")) turnTo(job.back, job);
  else focusOn(one(`[data-paper="${job.key}"]`));
  advance();
}

// In Teach, each answer brings the next question. Until that shows, no press can rate it unseen.
let turns = 0;
async function turnTo(url, job) {
  const turn = ++turns;
  const noDoubleTap = sleep(DOUBLE_TAP);
  one("main").setAttribute("aria-busy", true);
  const isStored = !job || (await new Promise((answered) => (job.answered = answered)));
  const main = isStored && (await mainOf(url));
  await noDoubleTap;
  if (turn !== turns) return;
  if (!main) return one("main").removeAttribute("aria-busy");
  one("main").replaceWith(main);
  history.replaceState(null, "", url);
  scrollTo(0, 0);
  one(".question")?.focus({ preventScroll: true });
}

let tapped;
function isDoubleTap(button) {
  if (button.hasAttribute("aria-disabled")) return true;
  tapped?.removeAttribute("aria-disabled");
  (tapped = button).setAttribute("aria-disabled", true);
  setTimeout(() => button.removeAttribute("aria-disabled"), DOUBLE_TAP);
  return false;
}

// The list

function readMarks(main) {
  for (const button of all("[data-paper] [data-mark]", main)) {
    const key = button.closest("[data-paper]").dataset.paper;
    (tab.marks[key] ??= {})[button.dataset.mark] = button.getAttribute("aria-pressed") === "true";
  }
}

async function showMore(link) {
  link.setAttribute("aria-busy", true);
  const more = one("#ranking", (await mainOf(link.href)) ?? null);
  link.removeAttribute("aria-busy");
  if (!more) return;
  for (const paper of all(".paper", more)) if (one(`#${paper.id}`)) paper.remove();
  for (const heading of all(".interest", more)) if (!heading.nextElementSibling.matches(".paper")) heading.remove();
  readMarks(more);
  const first = one(".paper", more);
  one("#rank-again", more).hidden = one("#rank-again").hidden;
  one("#ranking .after").replaceWith(...all(".interest, .paper, .after", more));
  first?.focus({ preventScroll: true });
  advance();
}

// Votes change what the server would list, so Back shows the list as it was left.
function keepPlace(from) {
  if (!one(".paper:not(.question)")) return;
  const paper = from.closest(".paper")?.id;
  history.replaceState({ main: one("main").innerHTML, top: scrollY, paper }, "");
}

function returnToPlace({ main, top, paper }) {
  one("main").innerHTML = main;
  all("main [aria-disabled]").forEach((button) => button.removeAttribute("aria-disabled"));
  document.getElementById(paper)?.focus({ preventScroll: true });
  scrollTo(0, top);
  if (tab.undos.at(-1)?.text) say(tab.undos.at(-1).text, true);
}

// A paper that was sent counts as seen once its buttons have been on the screen.
const seen = new Set();
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    if (!seen.size) setTimeout(reportSeen, 1000);
    seen.add(target.closest(".paper").dataset.paper);
  }
});

function reportSeen() {
  if (seen.size) post(one("[data-seen]").dataset.seen, { keys: [...seen].join(".") }).catch(() => {});
  seen.clear();
}

// The keyboard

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
  tapped?.matches(`[data-key="${key}"]`) || tapped?.removeAttribute("aria-disabled");
  if ((key === "j" && !one(".question")) || key === "k") return move(key === "j" ? 1 : -1);
  if (key === "u") return undo();
  if (key === "/") return one("#query").select();
  if (key === "?") return one("#keys").showModal();
  if (current()) return one(`[data-key="${key}"]`, current())?.click();
  say("Choose a paper with j or k first.");
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || one("#keys").open) return;
  if (target.matches("input, textarea, select")) return key === "Escape" && target.blur();
  if (key.length !== 1 || !"jkldsruaom/?".includes(key)) return;
  event.preventDefault();
  if (!event.repeat || ("jk".includes(key) && !one(".question"))) press(key);
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.matches(".votes")) {
    event.preventDefault();
    if (!one("main[aria-busy]") && !isDoubleTap(submitter)) vote(submitter);
  } else if (form === undoForm && tab.undos.length) {
    event.preventDefault();
    if (!isDoubleTap(submitter)) undo();
  } else keepPlace(form);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  if (!link.matches("#more, .question [data-key=j]")) return keepPlace(link);
  event.preventDefault();
  if (!link.closest("[aria-busy]")) link.id === "more" ? showMore(link) : turnTo(link.href);
});

function start(isFresh) {
  tab = JSON.parse(sessionStorage.getItem(READER)) ?? { marks: {}, undos: [] };
  const names = Object.keys(localStorage).filter((name) => name.startsWith(READER));
  pending = names.sort().map((name) => JSON.parse(localStorage.getItem(name)));
  if (isFresh) readMarks(one("main"));
  const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isFresh && isBack && history.state?.main) returnToPlace(history.state);
  all("[data-seen] .votes").forEach((buttons) => watcher.observe(buttons));
  advance();
}

addEventListener("pageshow", (event) => event.persisted && start(false));
addEventListener("pagehide", reportSeen);
one("#show-keys").hidden = false;
one("#show-keys").addEventListener("click", () => one("#keys").showModal());
one("#feed")?.addEventListener("focus", (event) => event.target.select());
start(true);
