// Building elements. Strings always become text nodes, never markup.

import { t } from "./words.js";

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) => svg("svg", { class: "icon" }, svg("use", { href: `#i-${name}` }));

export const pawnToken = (colour) =>
  svg(
    "svg",
    { class: "token", viewBox: "-10.5 -10.5 21 21", role: "img", "aria-label": colour === "red" ? t("Red") : t("Blue") },
    svg("use", { href: `#${colour}-pawn` }),
  );

const shown = new WeakMap();

// Rebuilds only on a change, which keeps focus and scrolling, and keeps screen readers quiet.
export function fill(element, value, build) {
  const key = JSON.stringify(value);
  if (shown.get(element) === key) return false;
  shown.set(element, key);
  element.replaceChildren(...build());
  return true;
}

export const setText = (element, text) => fill(element, text, () => [text]);

// Unlike `disabled`, this does not throw a keyboard user's focus away, and a click can say why not.
export function enable(button, enabled, why = "") {
  button.setAttribute("aria-disabled", !enabled);
  button.dataset.why = why;
}

const isEnabled = (button) => button.getAttribute("aria-disabled") !== "true";

let toastTimer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 3000 + 50 * text.length);
}

// A second click while the first is on its way would undo twice, or start two games.
export function onClick(id, act) {
  const button = byId(id);
  button.addEventListener("click", async () => {
    if (!isEnabled(button)) return button.dataset.why && toast(button.dataset.why);
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", true);
    await act();
    button.removeAttribute("aria-busy");
  });
}

export const lastOf = (list) => list[list.length - 1];

// `day` is as in 2025-05-01.
export const dayOf = (day) => new Date(`${day}T12:00`).toLocaleDateString(document.documentElement.lang, { dateStyle: "medium" });

export function timeOf(seconds) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  return new Date(1000 * seconds).toLocaleString(document.documentElement.lang, style);
}
