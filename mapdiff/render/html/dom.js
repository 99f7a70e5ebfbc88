// Making elements. Text only ever goes in as text.

const SIGNS = { added: "+", removed: "-", altered: "~" };
const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const dotted = (parts) => parts.filter(Boolean).join(" · ");

function element(parent, tag, attributes = {}, text = "") {
  const made = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

/** Lets a long name wrap after `::`. */
function addBreakable(parent, text) {
  for (const part of text.split(/(?<=::)/)) element(parent, "wbr").after(part);
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}
