// Draws the state, and moves between documents and fields.

import { post } from "./api.js";
import { drawCards } from "./cards.js";
import { byId } from "./dom.js";
import { beside, drawQueue, note, title } from "./queue.js";
import { drawSheet, revealQuote } from "./sheet.js";
import { current, hueOf, itemsOf, state } from "./state.js";

// Documents pasted in this tab. The server forgets them when it restarts, and is then reminded.
const pasted = new Map();

export async function add(content) {
  const view = await post("review/add", content);
  pasted.set(view.summary.key, [...(pasted.get(view.summary.key) ?? []), content]);
  note(view.summary);
  return view;
}

export async function ask(action, content) {
  try {
    return await post(`review/${action}`, content);
  } catch (error) {
    if (error.status !== 404 || !pasted.has(content.key)) throw error;
    for (const added of pasted.get(content.key)) await post("review/add", added);
    return post(`review/${action}`, content);
  }
}

/** Show a document at the field `name`, or its first open one; with null, the box to paste in. */
export function show(view, name) {
  if (view?.summary.key !== state.view?.summary.key) {
    state.drafts.clear();
    document.querySelector("main").scrollTop = 0;
  }
  state.view = view;
  [byId("compose").hidden, byId("reading").hidden] = [Boolean(view), !view];
  if (view) {
    const { summary, cards } = view;
    note(summary);
    byId("title").textContent = title(summary);
    Object.assign(byId("problem"), { textContent: summary.error, hidden: !summary.error });
    name ??= (cards.find((card) => !card.decided) ?? cards[0])?.field.name;
  }
  drawQueue(view?.summary.key);
  focus(name);
  if (!view) byId("text").focus();
}

export async function open(key) {
  if (key) show(await ask("show", { key }));
}

export function focus(name, input = null) {
  Object.assign(state, { name, input });
  draw();
  revealQuote();
}

export function draw() {
  const quotes = (state.view?.cards ?? []).flatMap((card) => {
    const look = { name: card.field.name, hue: hueOf(card), current: card === current() };
    const placed = itemsOf(card).filter((item) => item.start !== null);
    return placed.map(({ start, end }) => ({ start, end, ...look }));
  });
  drawSheet(state.view?.text ?? "", quotes);
  drawCards();
}

export function stepField(step) {
  const card = state.view?.cards[state.view.cards.indexOf(current()) + step];
  if (card) focus(card.field.name);
}

export const stepDocument = (step) => open(beside(state.view?.summary.key, step));
