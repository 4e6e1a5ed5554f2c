// Votes without a reload, the keyboard, and keeping one's place. Every page works without this.
"use strict";

const one = (selector, within = document) => within?.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

const TIMEOUT = 8000;
const NO_ANSWER = "The server does not answer. Your votes are kept here, and sent when it does.";
const SLOWEST_RETRY = 15000;
const DOUBLE_TAP = 450;
const READER = `papers ${document.body.dataset.reader} `;

// The server's time, since this device's clock may be wrong. One of its two timers can be set
// back, and the other may stop while it sleeps, so the one that has run further counts.
const arrival = performance.getEntriesByType("navigation")[0]?.responseStart ?? 0;
const servedAt = +one("#toast").dataset.now;
const arrivedAt = Date.now() - (performance.now() - arrival);
const serverTime = () => Math.round(servedAt + Math.max(Date.now() - arrivedAt, performance.now() - arrival));

// The bar at the foot has a notice, which fades, and the action that Undo takes back, which stays.

const toast = one("#toast");
const notice = one(".notice", toast);
const undoForm = one("form", toast);
let fading;
let offersUndo = performance.getEntriesByType("navigation")[0]?.type !== "navigate"; // Back, or a reload

function say(text) {
  notice.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (notice.textContent = ""), 8000);
}

function offerUndo() {
  const last = tab.undos.at(-1);
  undoForm.hidden = !(last && offersUndo && one(".paper, .columns"));
  one("span", undoForm).textContent = undoForm.hidden ? "" : (tab.hasUndone ? "Before that: " : "") + (last.text ?? "");
}

new ResizeObserver(() => {
  document.documentElement.style.setProperty("--bar", `${toast.offsetHeight}px`);
  const isCovered = tapped?.closest(".paper") && tapped.getBoundingClientRect().bottom > toast.getBoundingClientRect().top;
  if (toast.offsetHeight && isCovered && tapped.getBoundingClientRect().top < innerHeight) tapped.scrollIntoView({ block: "nearest" });
}).observe(toast);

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
// takes over what this one could not finish. The server knows a repeated request by its id, and
// lets no action replace one with a later time.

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
const VERBS = { like: "Liked", dislike: "Disliked", save: "Saved", done: "Read" };
let pending = [];
let isStale = false; // This page was made before the server had the actions of an earlier one.
let tab; // What outlives a page in this tab: papers' marks, and the undos.
const sending = new Set();

const pick = (marks, like) => Object.fromEntries(Object.keys(like).map((name) => [name, !!marks[name]]));
const keysOf = (job) => job.keys ?? [job.key];
const laneOf = (job) => `${job.key} ${Object.keys(job.marks)}`;
const expected = (key) =>
  Object.assign({}, tab.marks[key], ...pending.filter((job) => keysOf(job).includes(key)).map((job) => job.marks));

function enqueue(job) {
  job.at = tab.time = Math.max(serverTime(), (tab.time ?? 0) + 1);
  job.id = `${job.at}-${Math.random().toString(36).slice(2)}`;
  isStale = false;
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
  const isOver = (other) => other.id === job.id || (!answer.undo && other.undoes === job.id);
  // After a 403 the session has ended, and the action waits for the next one.
  if (status !== 403) pending.filter(isOver).forEach(({ id }) => localStorage.removeItem(READER + id));
  pending = pending.filter((other) => !isOver(other));
  tab.undos = tab.undos.filter((other) => !isOver(other));
  if (answer.marks) confirmed(job, answer);
  else if (status === 403) say("That was not saved yet. Reload the page, or sign in, and it will be.");
  else say(`That was not saved. ${answer.error ?? ""}`);
  advance();
  job.answered?.(!!answer.marks);
  if (isStale && !pending.length && one("[data-list]")) refresh();
}

async function untilAnswered(job) {
  for (let wait = 1000; ; wait = Math.min(2 * wait, SLOWEST_RETRY)) {
    try {
      const reply = await post(job.url, { ...job.fields, request: job.id, at: job.at ?? "" });
      const { status } = reply;
      if (reply.ok) return { status, answer: await reply.json() };
      const mayPass = status >= 500 || status === 408 || status === 429;
      if (!mayPass) return { status, answer: await reply.json().catch(() => ({})) };
    } catch {
      // No connection, or no answer in time.
    }
    say(NO_ANSWER);
    await Promise.race([sleep(wait), new Promise((wake) => addEventListener("online", wake, { once: true }))]);
  }
}

function confirmed(job, answer) {
  for (const key of keysOf(job)) tab.marks[key] = { ...tab.marks[key], ...pick(answer.marks, { ...job.marks, unread: 0 }) };
  for (const undo of [...pending, ...tab.undos].filter((other) => other.undoes === job.id && !other.keys)) {
    Object.assign(undo, { text: answer.text, fields: { before: answer.undo.before } });
    if (undo.id) localStorage.setItem(READER + undo.id, JSON.stringify(undo));
  }
  if (notice.textContent === NO_ANSWER) say("");
  if (answer.is_refused) say(answer.text);
  if (!job.keys) one("#rank-again")?.removeAttribute("hidden");
}

function paint() {
  for (const button of all("[data-paper] [data-mark]")) {
    const { mark, on, off } = button.dataset;
    const key = button.closest("[data-paper]").dataset.paper;
    const wanted = expected(key);
    if (mark === "unread") button.closest(".paper").classList.toggle("read", !wanted.unread);
    button.setAttribute("aria-pressed", tab.marks[key][mark]);
    button.setAttribute("aria-busy", wanted[mark] !== tab.marks[key][mark]);
    button.value = wanted[mark] ? off : on;
    if (mark === "saved") button.disabled = !!wanted.done;
    if (wanted[mark]) button.hidden = false;
  }
  for (const form of all(".rest")) one("button", form).disabled = !unreadKeys().length;
  if (one("#unread-count")) one("#unread-count").textContent = `${unreadKeys().length.toLocaleString("en")} unread`;
  offerUndo();
  for (const count of all("[data-shelf]")) {
    const { shelf, elsewhere } = count.dataset;
    const marks = all("[data-paper]").map((paper) => tab.marks[paper.dataset.paper]);
    const total = +elsewhere + marks.filter((has) => has[shelf] && !(shelf === "saved" && has.done)).length;
    count.textContent = `${total.toLocaleString("en")} paper${total === 1 ? "" : "s"}`;
  }
  const waiting = pending.filter((job) => !job.keys).length || pending.length;
  one("#pending").textContent = waiting ? `${waiting} not saved yet` : "";
}

// Votes

function remember(undo) {
  Object.assign(tab, { undos: [...tab.undos.slice(-99), undo], hasUndone: false });
  offersUndo = true;
  if (notice.textContent !== NO_ANSWER) say("");
}

function vote(button) {
  const { form, value: action } = button;
  const paper = form.closest("[data-paper]");
  const key = paper.dataset.paper;
  const url = form.getAttribute("action");
  const back = form.elements.undo_back?.value;
  const job = { key, url, fields: back ? { action, undo_back: back } : { action }, marks: EFFECTS[action] };
  const marks = pick(expected(key), job.marks);
  const text = `${VERBS[action] ?? "Changed"} “${one("h3", paper).innerText}”`;
  enqueue(job);
  remember({ key, url: url.replace(/vote$/, "undo"), undoes: job.id, marks, back, text });
  if (back) turnTo(form.elements.back.value, job);
  advance();
}

function undo() {
  const job = tab.undos.pop();
  if (!job) return say("There is nothing to undo.");
  offersUndo = tab.hasUndone = true;
  say(`Undone: ${job.text}`);
  enqueue(job);
  if (job.back && one(".columns")) turnTo(job.back, job);
  else focusOn(one(`[data-paper="${job.key}"]`));
  advance();
}

// Read and unread. Scrolling marks nothing: a paper is read once it is stepped to, opened or rated.

const keptUnread = new Set();

function marking(keys, unread) {
  const fields = { keys: keys.join("."), action: unread ? "unread" : "read" };
  return { keys, url: toast.dataset.seen, fields, marks: { unread } };
}

function markRead(paper) {
  const key = paper?.dataset.paper;
  if (!one("[data-mark=unread]", paper ?? null) || !expected(key).unread || keptUnread.has(key)) return;
  enqueue(marking([key], false));
  advance();
}

function toggleUnread(button) {
  const key = button.closest("[data-paper]").dataset.paper;
  keptUnread.add(key);
  enqueue(marking([key], !expected(key).unread));
  advance();
}

// The inbox's unread papers, with those that are too many to show.
function unreadKeys() {
  const hidden = one("#unread-count").dataset.hidden.split(".").filter(Boolean);
  const shown = all(".paper").map((paper) => paper.dataset.paper);
  return [...new Set([...shown, ...hidden])].filter((key) => expected(key).unread);
}

function markTheRest() {
  const keys = unreadKeys();
  const job = marking(keys, false);
  enqueue(job);
  remember({ ...marking(keys, true), undoes: job.id, text: `Marked ${keys.length} as read` });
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
  for (const key of one("#unread-count", main)?.dataset.hidden.split(".") ?? []) (tab.marks[key] ??= {}).unread = true;
}

async function refresh() {
  const main = await mainOf(location.href);
  if (!main || !isStale) return;
  isStale = false;
  one("main").replaceWith(main);
  readMarks(main);
  advance();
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
}

// The keyboard

function focusOn(paper) {
  paper?.focus({ preventScroll: true });
  paper?.scrollIntoView({ block: "nearest" });
}

const current = () => document.activeElement?.closest(".paper") ?? one(".question");

function move(step) {
  const papers = all(".paper");
  if (current()) focusOn(papers[papers.indexOf(current()) + step]);
  else focusOn(papers.find((paper) => paper.getBoundingClientRect().top >= 0) ?? papers.at(-1));
  markRead(current());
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
  if (key.length !== 1 || !"jkldsrnuaom/?".includes(key)) return;
  event.preventDefault();
  if (!event.repeat || ("jk".includes(key) && !one(".question"))) press(key);
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.matches(".votes")) {
    event.preventDefault();
    if (one("main[aria-busy]") || isDoubleTap(submitter)) return;
    submitter.dataset.mark === "unread" ? toggleUnread(submitter) : vote(submitter);
  } else if (form.matches(".rest")) {
    event.preventDefault();
    markTheRest();
  } else if (form === undoForm && tab.undos.length) {
    event.preventDefault();
    if (!isDoubleTap(submitter)) undo();
  } else keepPlace(form);
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-key=a], .paper [target]")) markRead(event.target.closest(".paper"));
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
  isStale = pending.length > 0;
  advance();
}

addEventListener("pageshow", (event) => event.persisted && start(false));
document.addEventListener("auxclick", ({ target, button }) => button === 1 && markRead(target.closest("a")?.closest(".paper")));
one("#close").hidden = false;
one("#close").addEventListener("click", () => {
  offersUndo = false;
  advance();
});
one("#show-keys").hidden = false;
one("#show-keys").addEventListener("click", () => one("#keys").showModal());
start(true);
