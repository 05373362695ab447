// What is on screen. A card is a field: what was proposed, any draft, and what was decided.
// Its values are a list of cells; those of a table run row by row.

export const state = {
  view: null, // the open document, as the server gave it; null while one is being pasted
  name: null, // the current card's field
  cell: 0, // the current cell, where the card is a table
  input: null, // "edit" or "find", while the current card has a text box
  showsText: false, // even where the document has pages to show
};

// Changes that are not confirmed yet, in any document.
export const drafts = new Map();

export const draftKey = (name = state.name) => `${state.view.summary.key} ${name}`;

export const current = () => state.view?.cards.find((card) => card.field.name === state.name);

export const draftOf = (card) => drafts.get(draftKey(card.field.name));

export const cellsOf = (card) => draftOf(card) ?? card.decided ?? card.proposed;

export const isOpen = (card) => !card.decided || Boolean(draftOf(card));

export const isTable = (card) => Boolean(card?.field.fields);

export const widthOf = (card) => card.field.fields?.length ?? 1;

export const columnOf = (card) => state.cell % widthOf(card);

export function rowsOf(card) {
  const [cells, width] = [cellsOf(card), widthOf(card)];
  return Array.from({ length: cells.length / width }, (_, row) =>
    cells.slice(row * width, (row + 1) * width),
  );
}

/** The cells that a key acts on: all of a card's, or the current one of a table. */
export const chosenCells = (card) =>
  isTable(card) ? cellsOf(card).slice(state.cell, state.cell + 1) : cellsOf(card);

export const isAmbiguous = (cell) => cell.readings?.length > 0;

/** What the number keys pick from: an ambiguous value's readings, or the field's choices. */
export const choicesOf = (card) =>
  chosenCells(card).find(isAmbiguous)?.readings ?? card.options[columnOf(card)];

const hues = new Map();

/** A field keeps its colour from one document to the next. */
export function hueOf({ field }) {
  if (!hues.has(field.name)) hues.set(field.name, `hue${hues.size % 8}`);
  return hues.get(field.name);
}
