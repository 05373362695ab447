// What a person can do to the current field. A card changes only once the server has saved it.

import { say } from "./dom.js";
import { nextOpen } from "./queue.js";
import { ask, draw, focus, open, show } from "./screen.js";
import { findSpan } from "./sheet.js";
import { choicesOf, current, isOpen, itemsOf, state, unsettled } from "./state.js";

const history = [];

export function accept() {
  if (unsettled(current())) throw new Error("This value is ambiguous. Pick a reading, or edit it.");
  return decide(itemsOf(current()));
}

export const absent = () => decide([]);

export const reopen = () => current().decided && decide(null);

/** Typed values. Each keeps its highlight if it is unchanged, or is a correction in place. */
export function write(typed) {
  const card = current();
  const lines = card.field.many ? typed.split("\n") : [typed.replace(/\s*\n\s*/g, " ")];
  const values = lines.map((line) => line.trim()).filter(Boolean);
  if (!values.length) throw new Error("Type a value, or press Esc and then X if there is none.");
  const before = [...itemsOf(card)];
  const items = values.map((value) => {
    const at = before.findIndex((item) => item.value === value);
    if (at >= 0) return before.splice(at, 1)[0];
    return { ...(findSpan(state.view.text, value, 0) ?? nowhere(card, before)), value };
  });
  return decide(items);
}

function nowhere(card, before) {
  const { start = null, end = null } = card.field.many ? {} : (before[0] ?? {});
  return { start, end };
}

export function choose(index) {
  const card = current();
  const [value, items, open] = [choicesOf(card)[index], itemsOf(card), unsettled(card)];
  if (value === undefined) return;
  const chosen = { start: null, end: null, ...open, value, readings: [] };
  if (!card.field.many) return decide([chosen]);
  if (open) return draft(items.map((item) => (item === open ? chosen : item)));
  const others = items.filter((item) => item.value !== value);
  draft(others.length < items.length ? others : [...items, chosen]);
}

export const remove = (index) => draft(itemsOf(current()).toSpliced(index, 1));

/** Selected words replace a single value. In a list, they replace only what they overlap. */
export async function select(span) {
  const card = current();
  const item = await ask("read", { key: state.view.summary.key, name: state.name, ...span });
  const isApart = (one) => one.start === null || one.end <= item.start || item.end <= one.start;
  const kept = card.field.many ? itemsOf(card).filter(isApart) : [];
  const after = kept.findIndex((one) => one.start !== null && one.start > item.start);
  draft(kept.toSpliced(after < 0 ? kept.length : after, 0, item));
}

export async function find(words) {
  const span = findSpan(state.view.text, words, itemsOf(current()).at(-1)?.end ?? 0);
  if (!span) throw new Error("The document does not have these words.");
  await select(span);
  focus(state.name);
}

export function cancel() {
  if (!state.input) state.drafts.delete(state.name);
  focus(state.name);
}

export async function undo() {
  if (state.drafts.delete(state.name)) return focus(state.name);
  const last = history.at(-1);
  if (!last) return say("Nothing to undo");
  show(await ask("decide", last), last.name);
  history.pop();
  say(`Undone: ${last.name}`);
}

function draft(items) {
  state.drafts.set(state.name, items);
  state.input = null;
  draw();
}

async function decide(items) {
  const [key, name, before] = [state.view.summary.key, state.name, current().decided];
  const view = await ask("decide", { key, name, items });
  history.push({ key, name, items: before });
  state.drafts.delete(name);
  say(`${items ? "Saved" : "Reopened"}: ${name}`);
  const at = view.cards.findIndex((card) => card.field.name === name);
  const next = [...view.cards.slice(at), ...view.cards.slice(0, at)].find(isOpen);
  show(view, next?.field.name ?? name);
  if (next) return;
  const following = nextOpen(key);
  if (following) return open(following);
  say("Every field is confirmed. The rows are ready for genie train.");
}
