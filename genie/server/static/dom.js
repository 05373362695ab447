// Elements are built from text nodes, never from markup, so a document's text stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** A button on a card. action: the name of what `main.js` runs for it. */
export const button = (action, properties, ...children) =>
  element("button", { name: action, ...properties }, ...children);

export const removeButton = (value, title) =>
  button("remove", { className: "remove", value, title }, "×");

export const level = (confidence) =>
  confidence < 0.5 ? "low" : confidence < 0.85 ? "middle" : "high";

// Rounded down, so that 100% is never a promise that the model did not make.
export const percent = (confidence) => `${Math.floor(confidence * 100 + 1e-9)}%`;

export function say(message) {
  byId("status").textContent = message;
}

export function complain(message) {
  Object.assign(byId("error"), { textContent: message, hidden: !message });
}
