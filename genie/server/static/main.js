// Keys and clicks.

import { post } from "./api.js";
import * as decisions from "./decisions.js";
import { byId, complain, element } from "./dom.js";
import { extractFiles, extractText, offerFields } from "./extracting.js";
import { followPress } from "./pages.js";
import { nextOpen, noteAll } from "./queue.js";
import {
  focus, holdKeys, open, show, stepCell, stepDocument, stepField, switchView,
} from "./screen.js";
import { selectedSpan } from "./sheet.js";
import { current, drafts, state } from "./state.js";
import { follow } from "./training.js";

const CARD_ACTIONS = {
  ...decisions,
  edit: () => focus(state.name, state.cell, "edit"),
  find: () => focus(state.name, state.cell, "find"),
  enter: () => (state.input === "edit" ? decisions.write : decisions.find)(byId("input").value),
};
const CARD_KEYS = {
  enter: "confirm", a: "accept", x: "absent", r: "reopen", n: "addRow", delete: "deleteRow",
  escape: "cancel",
};
const PAGE_KEYS = {
  arrowdown: () => stepField(1),
  arrowup: () => stepField(-1),
  arrowright: (shift) => (shift ? stepCell(1) : stepDocument(1)),
  arrowleft: (shift) => (shift ? stepCell(-1) : stepDocument(-1)),
  u: decisions.undo,
  d: () => show(null),
  t: switchView,
};
const BOX_KEYS = { e: "edit", s: "find" };
const SCREENS = { pagedown: 0.9, " ": 0.9, pageup: -0.9, end: 1e6, home: -1e6 };

const report = (error) => complain(error.message);
let pending = Promise.resolve();
let failures = 0;
let typedAhead = null; // what is typed between E or S and the opening of its box

/** Actions run one after another, so that fast keys keep their order. A failure drops the rest. */
function run(action) {
  const seen = failures;
  pending = pending
    .then(() => {
      if (seen !== failures) return;
      complain("");
      return action();
    })
    .catch((error) => {
      [failures, typedAhead] = [failures + 1, null];
      report(error);
      byId("input")?.focus();
    });
}

/** What takes long runs beside the other actions, so that no key waits behind it to be replayed. */
function start(action) {
  complain("");
  action().catch(report);
}

/** A key pressed ahead must not decide anything in a document that was not yet on screen. */
function runOnCard(action) {
  const key = state.view?.summary.key;
  if (!byId("cards").inert) run(() => current() && state.view.summary.key === key && action());
}

function openBox(action) {
  typedAhead = "";
  run(() => {
    const typed = typedAhead;
    typedAhead = null;
    if (!current()) return;
    byId("cards").inert = false;
    CARD_ACTIONS[action]();
    if (typed) byId("input").value = typed;
  });
}

function onKey(event) {
  const { target, shiftKey } = event;
  const key = event.key?.toLowerCase(); // autofill sends an event with no key
  if (!key || event.isComposing || byId("gate").open) return;
  if (target.id === "input") return onKeyInCard(event);
  if (target.id === "text" && key === "enter" && (event.ctrlKey || event.metaKey)) {
    return start(extractText);
  }
  if (target.matches("input, textarea")) return key === "escape" && target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (typedAhead !== null) {
    typedAhead += key.length === 1 ? event.key : "";
    return event.preventDefault();
  }
  if (["enter", " "].includes(key) && target.matches("button, a")) return;
  const isNumber = /^[1-9]$/.test(key);
  if (!isNumber && ![CARD_KEYS, PAGE_KEYS, BOX_KEYS, SCREENS].some((keys) => key in keys)) return;
  event.preventDefault();
  if (key in SCREENS) return scroll(shiftKey ? -SCREENS[key] : SCREENS[key]);
  if (event.repeat && !key.startsWith("arrow")) return; // a held key confirms one field only
  if (key in PAGE_KEYS) run(() => PAGE_KEYS[key](shiftKey));
  else if (key in BOX_KEYS) openBox(BOX_KEYS[key]);
  else runOnCard(() => (isNumber ? decisions.choose(key - 1) : CARD_ACTIONS[CARD_KEYS[key]]()));
}

function scroll(screens) {
  const main = document.querySelector("main");
  main.scrollBy(0, screens * main.clientHeight);
}

function onKeyInCard(event) {
  if (event.key === "Escape") return run(decisions.cancel);
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  event.target.blur(); // the next key is an action again, however long this one takes
  runOnCard(() => event.target.isConnected && CARD_ACTIONS.enter());
}

/** By the second click of two, another card or row may lie under the pointer. */
function onCardClick({ target, detail }) {
  const [button, name] = [target.closest("button"), target.closest(".card")?.dataset.name];
  if (button?.name === "cell") {
    runOnCard(() => focus(name, +button.value, detail > 1 ? "edit" : null));
  } else if (detail > 1) return;
  else if (button) runOnCard(() => button.isConnected && CARD_ACTIONS[button.name](+button.value));
  else if (name && name !== state.name) runOnCard(() => focus(name));
}

/** A click on a highlight goes to its card; other words become the current field's value. */
async function onDocumentPress(event, chosen) {
  if (event.button !== 0) return;
  const { name, index } = event.target.closest("[data-name]")?.dataset ?? {};
  const { spans, isClick } = await chosen(event);
  if (name && isClick && event.detail === 1) focusUnlessDoubleClicked(name, +index);
  else if (spans.length) runOnCard(() => decisions.select(spans));
}

/** Waits for the release wherever it falls, since a drag may leave the text. */
async function followSelection() {
  await new Promise((resolve) => addEventListener("mouseup", resolve, { once: true }));
  const span = selectedSpan(state.view.text);
  return { spans: span ? [span] : [], isClick: !span };
}

/** A double click on another field's highlight selects the word for the current field. */
function focusUnlessDoubleClicked(name, cell) {
  const timer = setTimeout(() => runOnCard(() => focus(name, cell)), 300);
  addEventListener("mousedown", () => clearTimeout(timer), { once: true, capture: true });
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  const files = [...event.dataTransfer.files];
  if (event.type === "drop") start(() => extractFiles(files));
}

/** The new model's proposals change the order of the documents, and the open one's cards. */
async function train(action, content) {
  if (!(await follow(action, content))) return;
  run(async () => {
    noteAll((await post("overview")).documents);
    if (!state.view || state.input) return;
    await open(state.view.summary.key);
    holdKeys();
  });
}

async function download() {
  const href = URL.createObjectURL(await post("workbook"));
  element("a", { href, download: "review.xlsx" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function on(id, type, act) {
  byId(id).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    act(event);
  });
}

addEventListener("keydown", onKey);
// After a click on Undo, Enter must still accept, and not undo once more.
addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag);
on("cards", "click", onCardClick);
on("sheet", "mousedown", (event) => onDocumentPress(event, followSelection));
on("pages", "mousedown", (event) => onDocumentPress(event, followPress));
on("queue", "click", ({ target }) => run(() => open(target.closest("button")?.value)));
on("new", "click", () => run(() => show(null)));
on("switch", "click", () => run(switchView));
on("undo", "click", ({ detail }) => detail < 2 && run(decisions.undo));
on("dismiss", "click", () => byId("broken-files").replaceChildren());
on("error", "click", () => complain(""));
on("browse", "click", () => byId("files").click());
on("files", "change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  start(() => extractFiles(files));
});
on("ask", "submit", () => start(extractText));
on("train", "submit", () => start(() => train("train", { minutes: +byId("minutes").value })));
on("workbook", "click", () => start(download));
on("stop", "click", ({ detail }) => detail < 2 && start(() => train("stop")));

run(async () => {
  const { labels, fields, documents } = await post("overview");
  byId("labels").textContent = labels;
  noteAll(documents);
  offerFields(fields);
  train("training").catch(report);
  await (nextOpen() ? open(nextOpen()) : show(null));
});
