// The page's language. The catalogues are locale/*.po, and the server hands over the one in use.

import config from "./config.js";

const ATTRIBUTES = ["aria-label", "placeholder", "alt"];
const known = (text) => Object.hasOwn(config.words, text);

// The template must be a literal: the tests find each one, and its translations, by that.
export function t(template, values = {}) {
  const words = known(template) ? config.words[template] : template;
  return words.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

// What the HTML itself says. This runs before anything that a person wrote is on the page.
document.documentElement.lang = config.language;
const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  const text = walker.currentNode.data.trim().replace(/\s+/g, " ");
  if (known(text)) walker.currentNode.data = config.words[text];
}
for (const name of ATTRIBUTES) {
  for (const element of document.querySelectorAll(`[${name}]`)) {
    if (known(element.getAttribute(name))) element.setAttribute(name, config.words[element.getAttribute(name)]);
  }
}
