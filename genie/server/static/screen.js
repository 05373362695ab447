// Draws the state, and moves between documents and fields.

import { post } from "./api.js";
import { drawCards } from "./cards.js";
import { byId, element } from "./dom.js";
import { drawPages } from "./pages.js";
import { beside, drawQueue, nextOpen, note } from "./queue.js";
import { drawSheet } from "./sheet.js";
import { cellsOf, current, hueOf, isOpen, isTable, state, widthOf } from "./state.js";

const HOLD_MS = 300;

/** Show a document at the field `name`, or its first open one; with null, the box to paste in. */
export function show(view, name) {
  if (view?.summary.key !== state.view?.summary.key) document.querySelector("main").scrollTop = 0;
  state.view = view;
  [byId("compose").hidden, byId("reading").hidden] = [Boolean(view), !view];
  if (view) {
    const { summary, cards, unread = [] } = view;
    note(summary);
    byId("title").textContent = summary.title;
    Object.assign(byId("problem"), { textContent: summary.error, hidden: !summary.error });
    byId("unread").hidden = !unread.length;
    byId("unread-parts").replaceChildren(...unread.map((part) => element("li", {}, part)));
    for (const cell of cards.flatMap((card) => card.decided ?? [])) cell.ticked = true;
    name ??= (cards.find(isOpen) ?? cards[0])?.field.name;
  }
  drawQueue(view?.summary.key);
  focus(name);
  if (!view && document.activeElement !== byId("fields")) byId("text").focus();
}

export async function open(key) {
  if (!key) return;
  byId("reading").ariaBusy = "true";
  show(await post("show", { key }).finally(() => (byId("reading").ariaBusy = null)));
  // OCR takes seconds, so the server reads the next document while this one is reviewed.
  const following = nextOpen(key);
  if (following && following !== key) post("show", { key: following }).catch(() => {});
}

/** Cards that have appeared by themselves take no key or click before they can have been seen. */
export function holdKeys() {
  byId("cards").inert = true;
  setTimeout(() => (byId("cards").inert = false), HOLD_MS);
}

export function focus(name, cell = 0, input = null) {
  Object.assign(state, { name, input });
  const count = isTable(current()) ? cellsOf(current()).length : 0;
  state.cell = Math.max(0, Math.min(cell, count - 1));
  const quotes = (state.view?.cards ?? []).flatMap(quotesOf);
  const showsPages = Boolean(state.view?.pages) && !state.showsText;
  [byId("pages").hidden, byId("sheet").hidden] = [!showsPages, showsPages];
  byId("switch").hidden = !state.view?.pages;
  byId("switch").firstChild.textContent = showsPages ? "Text" : "Page";
  if (showsPages) drawPages(state.view, quotes);
  else drawSheet(state.view?.text ?? "", quotes);
  drawCards();
  const shown = byId(showsPages ? "pages" : "sheet");
  shown.querySelector(".current")?.scrollIntoView({ block: "nearest" });
}

function quotesOf(card) {
  const { name, fields } = card.field;
  const quotes = cellsOf(card).map((cell, index) => {
    const isCurrent = card === current() && (!fields || index === state.cell);
    const column = fields?.[index % fields.length].name;
    const label = fields ? isCurrent && column : name;
    return { ...cell, name, index, label, hue: hueOf(card), current: isCurrent };
  });
  return quotes.filter((quote) => quote.start !== null);
}

export function switchView() {
  state.showsText = !state.showsText;
  focus(state.name, state.cell);
}

/** Up or down: through a table's rows, and then to another field. */
export function stepField(step) {
  const card = current();
  const cell = isTable(card) ? state.cell + step * widthOf(card) : -1;
  if (cell >= 0 && cell < cellsOf(card).length) return focus(state.name, cell);
  const next = state.view?.cards[state.view.cards.indexOf(card) + step];
  if (next) focus(next.field.name);
}

export const stepCell = (step) => focus(state.name, state.cell + step);

export const stepDocument = (step) => open(beside(state.view?.summary.key, step));
