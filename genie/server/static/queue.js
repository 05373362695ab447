// The list of documents. It keeps its order while a person works, and is sorted on reload.

import { byId, element, level, percent } from "./dom.js";

const entries = new Map();

export function note(summary) {
  const node = entries.get(summary.key)?.node ?? byId("queue").appendChild(element("li"));
  entries.set(summary.key, { summary, node });
  const { title, is_named: isNamed } = summary;
  const button = element(
    "button",
    { value: summary.key, title },
    element("b", {}, (isNamed && title.split(/[\\/]/).at(-1)) || title),
    element("small", {}, state(summary)),
    score(summary),
  );
  node.replaceChildren(button);
}

export function noteAll(summaries) {
  entries.clear();
  byId("queue").replaceChildren();
  summaries.forEach(note);
}

function state({ error, open, decided }) {
  if (error) return "could not be read";
  return decided ? `${decided} of ${open + decided} confirmed` : `${open} to review`;
}

function score({ error, open, rank }) {
  const sure = rank ? [level(rank), percent(rank)] : ["low", "?"];
  const [kind, text] = error ? ["low", "!"] : open ? sure : ["high", "✓"];
  return element("span", { className: `score ${kind}` }, text);
}

export function drawQueue(key) {
  byId("queue").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const node = entries.get(key)?.node;
  node?.firstChild.setAttribute("aria-current", "true");
  node?.scrollIntoView({ block: "nearest", container: "nearest" });
  let [decided, all] = [0, 0];
  for (const { summary } of entries.values()) {
    decided += summary.decided;
    all += summary.decided + summary.open;
  }
  Object.assign(byId("progress"), { max: all || 1, value: decided });
  byId("count").textContent = `${decided} of ${all} fields confirmed`;
}

export function beside(key, step) {
  const keys = [...entries.keys()];
  return keys[keys.indexOf(key) + step];
}

/** The next document with an open field, going round to those that were skipped. */
export function nextOpen(key) {
  const keys = [...entries.keys()];
  const at = keys.indexOf(key) + 1;
  return [...keys.slice(at), ...keys.slice(0, at)].find((one) => entries.get(one).summary.open);
}
