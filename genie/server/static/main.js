// Keys and clicks.

import { post } from "./api.js";
import * as decisions from "./decisions.js";
import { byId, complain } from "./dom.js";
import { extractFiles, extractText, offerFields } from "./extracting.js";
import { nextOpen, note } from "./queue.js";
import { focus, open, show, stepDocument, stepField } from "./screen.js";
import { selectedSpan } from "./sheet.js";
import { current, state } from "./state.js";

const CARD_ACTIONS = {
  ...decisions,
  edit: () => focus(state.name, "edit"),
  find: () => focus(state.name, "find"),
};
const CARD_KEYS = {
  enter: "accept", a: "accept", e: "edit", s: "find", x: "absent", r: "reopen", escape: "cancel",
};
const PAGE_KEYS = {
  arrowdown: () => stepField(1),
  arrowup: () => stepField(-1),
  arrowright: () => stepDocument(1),
  arrowleft: () => stepDocument(-1),
  u: decisions.undo,
  d: () => show(null),
};

let pending = Promise.resolve();

/** Actions run one after another, so that fast typing keeps its order. */
function run(action) {
  pending = pending
    .then(() => complain(""))
    .then(action)
    .catch((error) => complain(error.message));
}

/** A key pressed ahead must not decide anything in a document that was not yet on screen. */
function runOnCard(action) {
  const key = state.view?.summary.key;
  run(() => current() && state.view.summary.key === key && action());
}

function onKey(event) {
  const { target } = event;
  const key = event.key?.toLowerCase(); // autofill sends an event with no key
  if (event.isComposing) return;
  if (target.id === "input") return onKeyInCard(event);
  if (target.id === "text" && key === "enter" && (event.ctrlKey || event.metaKey)) {
    return run(extractText);
  }
  if (target.matches("input, textarea")) return key === "escape" && target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "enter" && target.matches("button, a")) return;
  const number = /^[1-9]$/.test(key);
  if (!number && !(key in CARD_KEYS) && !(key in PAGE_KEYS)) return;
  event.preventDefault();
  if (event.repeat && !key.startsWith("arrow")) return; // a held key confirms one field only
  if (key in PAGE_KEYS) run(PAGE_KEYS[key]);
  else runOnCard(() => (number ? decisions.choose(key - 1) : CARD_ACTIONS[CARD_KEYS[key]]()));
}

function onKeyInCard(event) {
  if (event.key === "Escape") return run(decisions.cancel);
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  const box = event.target;
  const action = state.input === "edit" ? decisions.write : decisions.find;
  runOnCard(() => box.isConnected && action(box.value));
}

function onCardClick({ target }) {
  const [button, name] = [target.closest("button"), target.closest(".card")?.dataset.name];
  if (button) runOnCard(() => name === state.name && CARD_ACTIONS[button.name](+button.value));
  else if (name && name !== state.name) runOnCard(() => focus(name));
}

/** Waits for the release wherever it falls, since a drag may leave the sheet. */
function onSheetPress({ button, target, detail }) {
  if (button !== 0) return;
  const release = () => {
    const span = selectedSpan(state.view.text);
    const name = target.closest("mark")?.dataset.name;
    if (span) runOnCard(() => decisions.select(span));
    else if (name && name !== state.name && detail === 1) focusUnlessDoubleClicked(name);
  };
  addEventListener("mouseup", release, { once: true });
}

/** A double click on another field's highlight selects the word for the current field. */
function focusUnlessDoubleClicked(name) {
  const timer = setTimeout(() => runOnCard(() => focus(name)), 300);
  byId("sheet").addEventListener("mousedown", () => clearTimeout(timer), { once: true });
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  const files = [...event.dataTransfer.files];
  if (event.type === "drop") run(() => extractFiles(files));
}

addEventListener("keydown", onKey);
for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag);
byId("cards").addEventListener("click", onCardClick);
byId("sheet").addEventListener("mousedown", onSheetPress);
byId("queue").addEventListener("click", ({ target }) => {
  run(() => open(target.closest("button")?.value));
});
byId("new").addEventListener("click", () => run(() => show(null)));
byId("browse").addEventListener("click", () => byId("files").click());
byId("files").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  run(() => extractFiles(files));
});
byId("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  run(extractText);
});

run(async () => {
  const { labels, fields, documents } = await post("review/overview", {});
  byId("labels").textContent = labels;
  documents.forEach(note);
  await (nextOpen() ? open(nextOpen()) : show(null));
  offerFields(fields);
});
