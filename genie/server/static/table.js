// Records, as a table in their card.

import { button, element, removeButton } from "./dom.js";
import { isAmbiguous, isOpen, rowsOf, state } from "./state.js";

export const isTicked = (row) => row.every((cell) => cell.ticked);

export function drawTable(card, isCurrent) {
  const names = card.field.fields.map((column) => column.name);
  const doubted = new Set(card.doubted.map(String));
  const drawCell = (cell, row, column) => {
    const index = row * names.length + column;
    const isDoubted = isAmbiguous(cell) || doubted.has(`${row},${names[column]}`);
    return element(
      "td",
      {
        className: isDoubted ? "doubted" : "",
        ariaCurrent: isCurrent && index === state.cell ? "true" : null,
      },
      button("cell", { value: index, tabIndex: -1 }, cell.value ?? cell.text ?? "–"),
    );
  };
  const drawRow = (cells, row) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, isTicked(cells) || !isOpen(card) ? "✓" : `${row + 1}`),
      ...cells.map((cell, column) => drawCell(cell, row, column)),
      isCurrent && element("td", {}, removeButton(row, "Delete the row")),
    );
  const heads = ["", ...names].map((name) => element("th", { scope: "col" }, name));
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...heads)),
    element("tbody", {}, ...rowsOf(card).map(drawRow)),
  );
  return element("div", { className: "records" }, table);
}
