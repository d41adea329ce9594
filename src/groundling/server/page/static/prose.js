// Markdown on the page. The server typesets and sanitises it, and this is the only place that sets the page's HTML.

import { call } from "./api.js";
import { el } from "./dom.js";

const BATCH = 50;
// The newest text for each element that has yet to show it.
const waiting = new Map();
const known = new Map();
let working = null;

export function prose(text = "", after) {
  const element = el("div", { class: "prose" });
  show(element, text, after);
  return element;
}

// `after` is given the element each time that it has been typeset.
export function show(element, text, after) {
  waiting.delete(element);
  if (known.has(text)) return apply(element, known.get(text), after);
  if (!element.dataset.typeset) element.textContent = text;
  waiting.set(element, { text, after });
  working ??= Promise.resolve().then(work);
}

export const typeset = () => working;

// One call at a time, so that a stream of tokens costs only as many as the server can keep up with.
async function work() {
  while (waiting.size) {
    const batch = [...waiting].slice(0, BATCH);
    const pages = await call("POST", "/page/render", batch.map(([, { text }]) => text)).catch(() => null);
    if (known.size > 500) known.clear();
    batch.forEach(([element, wanted], n) => {
      if (pages) known.set(wanted.text, pages[n]);
      if (!waiting.has(element)) return;
      if (pages) apply(element, pages[n], wanted.after);
      else element.textContent = wanted.text;
      if (waiting.get(element) === wanted) waiting.delete(element);
    });
  }
  working = null;
}

function apply(element, html, after) {
  element.innerHTML = html;
  element.dataset.typeset = "yes";
  after?.(element);
}
