// The page's language. The catalogues are locale/*.po, and the server hands over the one in use.

import config from "./config.js";

const ATTRIBUTES = ["aria-label", "placeholder", "alt"];
const catalogue = new Map(Object.entries(config.words));
const plurals = new Intl.PluralRules(config.language);
const filled = (words, values) => words.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

// The template must be a literal: the tests find each one, and its translations, by that.
export const t = (template, values = {}) => filled(catalogue.get(template) ?? template, values);

// `one` and `many` come from `t`, with {count} left in them.
export const counted = (count, one, many, values = {}) =>
  filled(plurals.select(count) === "one" ? one : many, { count, ...values });

// The nodes explain their faults in English alone.
export const isEnglish = config.language === "en";

// What the HTML itself says. This runs before anything that a person wrote is on the page.
function translate(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.data.trim().replace(/\s+/g, " ");
    if (catalogue.has(text)) walker.currentNode.data = catalogue.get(text);
  }
  for (const name of ATTRIBUTES) {
    for (const element of root.querySelectorAll(`[${name}]`)) element.setAttribute(name, t(element.getAttribute(name)));
  }
  for (const template of root.querySelectorAll("template")) translate(template.content);
}

document.documentElement.lang = config.language;
translate(document.documentElement);
