// One card a field. Its buttons name an action, which `main.js` runs.

import { button, byId, element, level, percent, removeButton } from "./dom.js";
import {
  cellsOf, choicesOf, chosenCells, draftOf, hueOf, isAmbiguous, isOpen, isTable, state,
} from "./state.js";
import { drawTable } from "./table.js";

const HELP = {
  edit: "Enter saves. Esc cancels.",
  list: "One value a line: Shift+Enter starts another. Enter saves. Esc cancels.",
  cell: "Enter fills the cell, or empties it. Esc cancels.",
  find: "Type words of the document. Enter selects them. Esc cancels.",
};

const primary = { className: "primary" };

export function drawCards() {
  byId("cards").replaceChildren(...(state.view?.cards ?? []).map(drawCard));
  for (const shown of [".card[aria-current]", "td[aria-current]"]) {
    document.querySelector(shown)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  byId("input")?.focus();
  byId("input")?.select();
}

function drawCard(card) {
  const isCurrent = card.field.name === state.name;
  const cells = cellsOf(card);
  const values = isTable(card)
    ? [cells.length && drawTable(card, isCurrent)]
    : cells.map((cell, index) => drawValue(cell, isCurrent && card.field.many ? index : null));
  const node = element(
    "li",
    { className: `card ${hueOf(card)}`, ariaCurrent: isCurrent ? "true" : null },
    element("div", { className: "head" }, element("h3", {}, card.field.name), ...standing(card)),
    ...values,
    !cells.length && element("p", { className: "item none" }, "Not in this document"),
    ...card.failed.map((check) => element("p", { className: "failed" }, `Check fails: ${check}`)),
    ...(!isCurrent ? [] : state.input ? textBox(card) : controls(card)),
  );
  node.dataset.name = card.field.name;
  return node;
}

function standing(card) {
  const badge = (kind, text) => element("span", { className: `score ${kind}` }, text);
  if (draftOf(card)) return [badge("middle", "Not saved yet")];
  if (card.decided) return [badge("high", "✓ Confirmed")];
  if (cellsOf(card).some(isAmbiguous)) return [badge("low", "Ambiguous")];
  if (card.confidence === null) return [];
  const kind = level(card.confidence);
  const bar = element("progress", { className: kind, value: card.confidence, ariaHidden: "true" });
  return [bar, badge(kind, percent(card.confidence))];
}

function drawValue({ value, text, unit, page }, index) {
  const quote = text?.replace(/\s+/g, " ");
  const source = [
    value && quote && quote !== value && `from “${quote}”`,
    page && state.view.pages !== 1 && `page ${page}`,
  ];
  return element(
    "p",
    { className: "item" },
    element("span", { className: "value" }, value ?? quote),
    unit && element("span", { className: "unit" }, unit),
    element("span", { className: "quote" }, source.filter(Boolean).join(", ")),
    index !== null && removeButton(index, "Remove"),
  );
}

function controls(card) {
  const key = (name) => element("kbd", {}, name);
  const choices = choicesOf(card).map((choice, index) =>
    button("choose", { value: index }, index < 9 && key(`${index + 1}`), choice),
  );
  const hasRows = isTable(card) && cellsOf(card).length > 0;
  const canAccept = isOpen(card) && !cellsOf(card).some(isAmbiguous);
  const hasCell = hasRows || !isTable(card);
  const actions = [
    hasRows && isOpen(card) && button("confirm", primary, "Confirm row", key("↵")),
    canAccept && hasRows && button("accept", {}, "Accept all", key("A")),
    canAccept && !hasRows && button("accept", primary, "Accept", key("↵")),
    hasCell && button("edit", {}, "Edit", key("E")),
    hasCell && button("find", {}, "Select", key("S")),
    isTable(card) && (card.field.many || !hasRows) && button("addRow", {}, "Add row", key("N")),
    button("absent", {}, "Absent", key("X")),
    !isOpen(card) && button("reopen", {}, "Reopen", key("R")),
  ];
  return [
    hasCell && choices.length && element("div", { className: "choices" }, ...choices),
    element("div", { className: "actions" }, ...actions),
  ];
}

function textBox(card) {
  const values = state.input === "edit" ? chosenCells(card).map((cell) => cell.value) : [];
  const shape = isTable(card) ? "cell" : card.field.many ? "list" : "edit";
  const help = HELP[state.input === "edit" ? shape : "find"];
  const buttons = [button("enter", primary, "OK"), button("cancel", {}, "Cancel")];
  const value = values.filter(Boolean).join("\n");
  return [
    element("textarea", { id: "input", rows: values.length || 1, value, ariaLabel: help }),
    element("p", { className: "help" }, help),
    element("div", { className: "actions" }, ...buttons),
  ];
}
