// The document: its highlights, and the words that a person selects in it.

import { byId, element } from "./dom.js";
import { toPoints, toUnits } from "./offsets.js";

const sheet = byId("sheet");

/** quotes: {start, end, name, hue, current}. Where they overlap, the current or shortest shows. */
export function drawSheet(text, quotes) {
  const units = toUnits(text, quotes.flatMap(({ start, end }) => [start, end]));
  const spans = quotes
    .map((quote) => ({ ...quote, from: units.get(quote.start), to: units.get(quote.end) }))
    .sort((a, b) => b.current - a.current || a.to - a.from - (b.to - b.from));
  const cuts = [...new Set([0, ...units.values(), text.length])].sort((a, b) => a - b);
  const pieces = document.createDocumentFragment();
  cuts.slice(1).forEach((to, index) => {
    const from = cuts[index];
    const span = spans.find((one) => one.from <= from && to <= one.to);
    const parent = span ? pieces.appendChild(mark(span, span.from === from)) : pieces;
    for (const part of text.slice(from, to).split(/(\f)/).filter(Boolean)) {
      parent.append(part === "\f" ? element("span", { className: "page-end" }, part) : part);
    }
  });
  sheet.replaceChildren(pieces);
}

function mark({ name, hue, current }, isFirst) {
  const node = element("mark", { className: `${hue} ${current ? "current" : ""}` });
  node.dataset.name = name;
  if (isFirst) node.dataset.label = name;
  return node;
}

export function revealQuote() {
  sheet.querySelector("mark.current")?.scrollIntoView({ block: "nearest" });
}

/** The selected words' offsets, less the spaces around them; null if there are none. */
export function selectedSpan(text) {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.containsNode(sheet, true)) return null;
  const range = selection.getRangeAt(0);
  const [from, to] = [
    unitsBefore(range.startContainer, range.startOffset),
    unitsBefore(range.endContainer, range.endOffset),
  ];
  const words = text.slice(from, to);
  if (!words.trim()) return null;
  const first = from + words.length - words.trimStart().length;
  return spanOf(text, first, words.trim().length);
}

function unitsBefore(node, offset) {
  const before = document.createRange();
  before.selectNodeContents(sheet);
  // A drag may begin or end outside the sheet.
  if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
  return before.toString().length;
}

/** Where these words next stand after the code point `after`, whatever their case and spacing. */
export function findSpan(text, words, after) {
  const escaped = words.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu");
  pattern.lastIndex = toUnits(text, [after]).get(after);
  const match = escaped && (pattern.exec(text) ?? pattern.exec(text));
  return match ? spanOf(text, match.index, match[0].length) : null;
}

function spanOf(text, from, length) {
  return { start: toPoints(text, from), end: toPoints(text, from + length) };
}
