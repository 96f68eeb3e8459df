// DOM and formatting helpers. Strings only ever become text nodes or attribute values, never markup.
"use strict";

const getElement = (id) => document.getElementById(id);

// Sets attributes and appends children. `style` is an object of CSS properties, and a name that starts with `on` is a listener.
function updateElement(element, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name === "style") for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false && child !== "") element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => updateElement(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => updateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const createButton = (text, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, text);
const createNote = (...children) => html("p", { class: "note" }, children);
const joinClasses = (...names) => names.filter(Boolean).join(" ") || null;

function replaceContent(element, ...children) {
  element.replaceChildren();
  return updateElement(element, {}, children);
}

const formatPercent = (fraction) => `${100 * fraction}%`;
const formatScore = (score) => (score == null ? "" : score.toFixed(2));
const formatNumber = (value) => value.toLocaleString("en");
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const splitQuery = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);
const escapeRegExp = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const countCodePoints = (text) => Array.from(text).length;

const createBar = (fraction, ...overlays) =>
  html("div", { class: "bar" }, html("div", { class: "value", style: { width: formatPercent(fraction) } }), overlays);
