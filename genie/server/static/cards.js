// One card a field. Its buttons name an action, which `main.js` runs.

import { byId, element, level, percent } from "./dom.js";
import { slice } from "./offsets.js";
import { choicesOf, hueOf, isOpen, itemsOf, state, unsettled } from "./state.js";

const HELP = {
  edit: "Enter saves. Esc cancels.",
  list: "One value a line: Shift+Enter starts another. Enter saves. Esc cancels.",
  find: "Type words of the document. Enter selects them. Esc cancels.",
};

export function drawCards() {
  byId("cards").replaceChildren(...(state.view?.cards ?? []).map(drawCard));
  byId("cards").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  byId("input")?.focus();
  byId("input")?.select();
}

function drawCard(card) {
  const isCurrent = card.field.name === state.name;
  const items = itemsOf(card);
  const node = element(
    "li",
    { className: `card ${hueOf(card)}`, ariaCurrent: isCurrent ? "true" : null },
    element("div", { className: "head" }, element("h3", {}, card.field.name), ...standing(card)),
    ...items.map((item, index) => drawItem(item, isCurrent && card.field.many ? index : null)),
    !items.length && element("p", { className: "item none" }, "Not in this document"),
    ...(!isCurrent ? [] : state.input ? textBox(card) : controls(card)),
  );
  node.dataset.name = card.field.name;
  return node;
}

function standing(card) {
  const badge = (kind, text) => element("span", { className: `score ${kind}` }, text);
  if (state.drafts.has(card.field.name)) return [badge("middle", "Not saved yet")];
  if (card.decided) return [badge("high", "✓ Confirmed")];
  if (unsettled(card)) return [badge("low", "Ambiguous")];
  if (card.confidence === null) return [];
  const kind = level(card.confidence);
  const bar = element("progress", { className: kind, value: card.confidence, ariaHidden: "true" });
  return [bar, badge(kind, percent(card.confidence))];
}

function drawItem({ value, start, end, unit, page }, index) {
  const quote = start === null ? "" : slice(state.view.text, start, end).replace(/\s+/g, " ");
  const source = [value && quote && quote !== value && `from “${quote}”`, page && `page ${page}`];
  return element(
    "p",
    { className: "item" },
    element("span", { className: "value" }, value ?? quote),
    unit && element("span", { className: "unit" }, unit),
    element("span", { className: "quote" }, source.filter(Boolean).join(", ")),
    index !== null && button("remove", { className: "remove", value: index, title: "Remove" }, "×"),
  );
}

function controls(card) {
  const key = (name) => element("kbd", {}, name);
  const choices = choicesOf(card).map((choice, index) =>
    button("choose", { value: index }, index < 9 && key(`${index + 1}`), choice),
  );
  const canAccept = isOpen(card) && !unsettled(card);
  const actions = [
    canAccept && button("accept", { className: "primary" }, "Accept", key("↵")),
    button("edit", {}, "Edit", key("E")),
    button("find", {}, "Select", key("S")),
    button("absent", {}, "Absent", key("X")),
    !isOpen(card) && button("reopen", {}, "Reopen", key("R")),
  ];
  return [
    choices.length && element("div", { className: "choices" }, ...choices),
    element("div", { className: "actions" }, ...actions),
  ];
}

function textBox(card) {
  const values = state.input === "edit" ? itemsOf(card).map((item) => item.value) : [];
  const help = HELP[state.input === "edit" && card.field.many ? "list" : state.input];
  const value = values.filter(Boolean).join("\n");
  return [
    element("textarea", { id: "input", rows: values.length || 1, value, ariaLabel: help }),
    element("p", { className: "help" }, help),
  ];
}

function button(action, properties, ...children) {
  return element("button", { name: action, ...properties }, ...children);
}
