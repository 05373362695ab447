// A PDF or a scan as the server draws it: a box on each value, and words to select.

import { post } from "./api.js";
import { byId, element } from "./dom.js";

const pages = byId("pages");
const wordsOn = new WeakMap(); // for each page, [start, end, left, top, right, bottom] of each word
const CLICK_PIXELS = 4;
let shownKey;

const nearScreen = new IntersectionObserver(
  (changes) => changes.forEach(({ target, isIntersecting }) => isIntersecting && load(target)),
  { root: document.querySelector("main"), rootMargin: "100% 0px" },
);

export function drawPages({ summary: { key }, pages: count }, quotes) {
  if (key !== shownKey) {
    shownKey = key;
    nearScreen.disconnect();
    pages.replaceChildren(...Array.from({ length: count }, () => element("figure")));
    for (const page of pages.children) nearScreen.observe(page);
  }
  for (const box of pages.querySelectorAll(".box")) box.remove();
  for (const { boxes = [], name, index, hue, current } of quotes) {
    for (const [page, ...sides] of boxes) {
      const box = rectangle(`box ${hue} ${current ? "current" : ""}`, sides);
      Object.assign(box.dataset, { name, index });
      box.title = name;
      pages.children[page - 1]?.append(box);
    }
  }
}

async function load(page) {
  nearScreen.unobserve(page);
  const number = [...pages.children].indexOf(page) + 1;
  try {
    const { image, words } = await post("page", { key: shownKey, number });
    const picture = element("img", { src: image, alt: `Page ${number}`, draggable: false });
    await picture.decode();
    page.prepend(picture);
    wordsOn.set(page, words);
    page.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  } catch ({ message }) {
    page.append(element("p", {}, `Page ${number} cannot be shown. T shows its text. ${message}`));
  }
}

function rectangle(className, [left, top, right, bottom]) {
  const node = element("div", { className });
  node.style.inset = [top, 1 - right, 1 - bottom, left].map((at) => `${100 * at}%`).join(" ");
  return node;
}

/** Follow a press on a page to its release. Gives the chosen words' spans. */
export function followPress(press) {
  const page = press.target.closest("figure");
  const words = wordsOn.get(page);
  if (!words) return Promise.resolve({ spans: [] });
  const shares = ({ clientX, clientY }) => {
    const { left, top, width, height } = page.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  const [x, y] = shares(press);
  const under = (event) => {
    const [x2, y2] = shares(event);
    const area = [Math.min(x, x2), Math.min(y, y2), Math.max(x, x2), Math.max(y, y2)];
    return words.filter(([, , ...box]) => isChosen(box, area));
  };
  const shade = (chosen) => {
    for (const word of page.querySelectorAll(".word")) word.remove();
    page.append(...chosen.map(([, , ...box]) => rectangle("word", box)));
  };
  const ended = new AbortController();
  const on = (type, act) => addEventListener(type, act, { signal: ended.signal });
  return new Promise((resolve) => {
    on("mousemove", (event) => shade(under(event)));
    on("mouseup", (event) => {
      ended.abort();
      shade([]);
      const moved = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      resolve({ spans: runs(under(event), words), isClick: moved < CLICK_PIXELS });
    });
  });
}

/** A word that the area touches, unless it only grazes its line from above or below. */
function isChosen([left, top, right, bottom], [x1, y1, x2, y2]) {
  const overlap = Math.min(bottom, y2) - Math.max(top, y1);
  return left <= x2 && x1 <= right && overlap >= Math.min(bottom - top, y2 - y1) * 0.4;
}

/** Words that follow one another in the text make one span. */
function runs(chosen, words) {
  const spans = [];
  chosen.forEach((word, index) => {
    const follows = index && words[words.indexOf(word) - 1] === chosen[index - 1];
    if (follows) spans.at(-1)[1] = word[1];
    else spans.push(word.slice(0, 2));
  });
  return spans;
}
