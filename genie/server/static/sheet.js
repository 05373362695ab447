// The document's text: its highlights, and the words that a person selects in it.

import { byId, element } from "./dom.js";
import { toPoints, toUnits } from "./offsets.js";

const sheet = byId("sheet");

/** quotes: cells, with how to show them. Where they overlap, the current or shortest shows. */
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

function mark({ name, index, label, hue, current }, isFirst) {
  const node = element("mark", { className: `${hue} ${current ? "current" : ""}` });
  Object.assign(node.dataset, { name, index }, label && isFirst && { label });
  return node;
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
  return [toPoints(text, first), toPoints(text, first + words.trim().length)];
}

function unitsBefore(node, offset) {
  const before = document.createRange();
  before.selectNodeContents(sheet);
  // A drag may begin or end outside the sheet.
  if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
  return before.toString().length;
}
