// What is on screen. A card is a field: what was proposed, any draft, and what was decided.

export const state = {
  view: null, // the open document, as the server gave it; null while one is being pasted
  name: null, // the current card's field
  input: null, // "edit" or "find", while the current card has a text box
  drafts: new Map(), // changes to the open document's fields that are not confirmed yet
};

export const current = () => state.view?.cards.find((card) => card.field.name === state.name);

export const itemsOf = (card) => state.drafts.get(card.field.name) ?? card.decided ?? card.proposed;

export const isOpen = (card) => !card.decided || state.drafts.has(card.field.name);

export const unsettled = (card) => itemsOf(card).find((item) => item.readings?.length);

/** What the number keys pick from: an ambiguous value's readings, or the field's choices. */
export const choicesOf = (card) => unsettled(card)?.readings ?? card.options;

const hues = new Map();

/** A field keeps its colour from one document to the next. */
export function hueOf({ field }) {
  if (!hues.has(field.name)) hues.set(field.name, `hue${hues.size % 8}`);
  return hues.get(field.name);
}
