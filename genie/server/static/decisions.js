// What a person can do to the current field. A card is confirmed only once the server has saved it.

import { post } from "./api.js";
import { say } from "./dom.js";
import { nextOpen } from "./queue.js";
import { focus, holdKeys, open, show } from "./screen.js";
import {
  cellsOf, choicesOf, chosenCells, columnOf, current, draftKey, drafts, isAmbiguous, isOpen,
  isTable, rowsOf, state, widthOf,
} from "./state.js";
import { isTicked } from "./table.js";

const history = [];
const EMPTY = { value: null, start: null };
const valuesOf = (cells) => cells?.map((cell) => cell.value) ?? null;

function settled(cells) {
  if (cells.some(isAmbiguous)) throw new Error("A value is ambiguous. Pick a reading, or edit it.");
  return cells;
}

export const accept = () => decide(settled(cellsOf(current())));

export const absent = () => decide([]);

export const reopen = () => current().decided && decide(null);

/** In a table, tick the current row. The table is saved with its last one. */
export function confirm() {
  const card = current();
  if (!isTable(card) || !cellsOf(card).length) return accept();
  const [rows, at] = [rowsOf(card), Math.floor(state.cell / widthOf(card))];
  rows[at] = settled(rows[at]).map((cell) => ({ ...cell, ticked: true }));
  const waiting = rows.flatMap((row, index) => (isTicked(row) ? [] : [index]));
  if (!waiting.length) return decide(rows.flat());
  draft(rows.flat(), (waiting.find((index) => index > at) ?? waiting[0]) * widthOf(card));
}

export function addRow() {
  const card = current();
  if (!isTable(card) || (!card.field.many && cellsOf(card).length)) return;
  const at = Math.min(state.cell - columnOf(card) + widthOf(card), cellsOf(card).length);
  draft(cellsOf(card).toSpliced(at, 0, ...Array(widthOf(card)).fill(EMPTY)), at);
}

export const remove = (row) => draft(rowsOf(current()).toSpliced(row, 1).flat());

export function deleteRow() {
  if (isTable(current())) remove(Math.floor(state.cell / widthOf(current())));
}

/** The server reads what is typed. A value that is unchanged keeps its highlight. */
export async function write(typed) {
  const card = current();
  const isList = card.field.many && !isTable(card);
  const lines = (isList ? typed.split("\n") : [typed.replace(/\s*\n\s*/g, " ")])
    .map((line) => line.trim())
    .filter(Boolean);
  if (!lines.length && isTable(card)) return fill(EMPTY);
  if (!lines.length) throw new Error("Type a value, or press Esc and then X if there is none.");
  const before = [...chosenCells(card)];
  const kept = lines.map((line) => {
    const at = before.findIndex((cell) => cell.value === line);
    return at < 0 ? null : before.splice(at, 1)[0];
  });
  const read = await ask("type", { lines: lines.filter((_, index) => !kept[index]) });
  const cells = kept.map((cell) => cell ?? inPlace(read.shift(), isList ? null : before[0]));
  if (isTable(card)) return fill(cells[0]);
  if (cells.some(isAmbiguous)) draft(cells);
  return decide(settled(cells));
}

/** What the document does not have is a correction of the words that were highlighted. */
function inPlace(cell, corrected) {
  const { value, readings } = cell;
  return cell.start === null && corrected ? { ...corrected, value, readings } : cell;
}

export function choose(index) {
  const card = current();
  const [value, cells] = [choicesOf(card)[index], cellsOf(card)];
  if (value === undefined) return;
  const ambiguous = chosenCells(card).find(isAmbiguous);
  const chosen = { start: null, ...ambiguous, value, readings: [] };
  if (isTable(card)) return fill(chosen);
  if (!card.field.many) return decide([chosen]);
  if (ambiguous) return draft(cells.map((cell) => (cell === ambiguous ? chosen : cell)));
  const others = cells.filter((cell) => cell.value !== value);
  draft(others.length < cells.length ? others : [...cells, chosen]);
}

export const select = async (spans) => take(await ask("select", { spans }));

export async function find(words) {
  const cells = cellsOf(current()).slice(0, isTable(current()) ? state.cell + 1 : undefined);
  take(await ask("find", { words, after: cells.findLast((cell) => cell.end)?.end ?? 0 }));
}

/** Selected words replace a single value. In a list, they replace only what they overlap. */
function take(found) {
  const card = current();
  if (isTable(card)) return fill(found[0]);
  const [start, end] = [found[0].start, found.at(-1).end];
  const isApart = (cell) => cell.start === null || cell.end <= start || end <= cell.start;
  const kept = card.field.many ? cellsOf(card).filter(isApart) : [];
  const after = kept.findIndex((cell) => cell.start !== null && cell.start > start);
  draft(kept.toSpliced(after < 0 ? kept.length : after, 0, ...found));
}

/** Fill a table's current cell, and go on to the next one of its row. */
function fill(cell) {
  if (!cellsOf(current()).length) addRow();
  const stays = isAmbiguous(cell) || columnOf(current()) === widthOf(current()) - 1;
  draft(cellsOf(current()).with(state.cell, cell), state.cell + (stays ? 0 : 1));
}

export function cancel() {
  if (!state.input) drafts.delete(draftKey());
  focus(state.name, state.cell);
}

export async function undo() {
  if (state.view && drafts.delete(draftKey())) return focus(state.name);
  const last = history.at(-1);
  if (!last) return say("Nothing to undo");
  const view = await save(last).catch((error) => {
    if (error.status < 500) history.pop(); // it can never be undone, and hides the earlier ones
    throw error;
  });
  history.pop();
  show(view, last.name);
  say(`Undone: ${last.name}`);
}

function ask(action, content) {
  const place = { key: state.view.summary.key, name: state.name, column: columnOf(current()) };
  return post(action, { ...place, ...content });
}

function draft(cells, cell = state.cell) {
  drafts.set(draftKey(), cells);
  focus(state.name, cell);
}

/** The server refuses a decision about values that another tab has changed since. */
async function save(decision) {
  try {
    return await post("decide", decision);
  } catch (error) {
    say("");
    error.message = `Not saved: ${error.message}`;
    if (error.status === 409) {
      drafts.delete(`${decision.key} ${decision.name}`);
      show(await post("show", { key: decision.key }), decision.name);
      holdKeys();
      error.message += " Its card now shows what is saved.";
    }
    throw error;
  }
}

async function decide(cells) {
  const [key, name, before] = [state.view.summary.key, state.name, current().decided];
  const view = await save({ key, name, cells, was: valuesOf(before) }).catch((error) => {
    if (cells && !(error.status < 500)) draft(cells); // Enter tries again
    throw error;
  });
  const at = view.cards.findIndex((card) => card.field.name === name);
  const { decided } = view.cards[at];
  history.push({ key, name, cells: before, was: valuesOf(decided) });
  drafts.delete(draftKey(name));
  const value = decided?.length === 1 ? `, ${decided[0].value}` : "";
  say(`${cells ? "Saved" : "Reopened"}: ${name}${value}`);
  const next = [...view.cards.slice(at), ...view.cards.slice(0, at)].find(isOpen);
  show(view, next?.field.name ?? name);
  if (next) return;
  if (view.cards.some((card) => card.failed.length)) {
    return say(`Saved: ${name}. A check still fails: correct a value, or go on with →.`);
  }
  const following = nextOpen(key);
  if (!following) return say("Every field is confirmed. The labels are ready to train on.");
  await open(following);
  holdKeys();
}
