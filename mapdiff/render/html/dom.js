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

/** Lets a long name wrap after `::`, a path after a folder, and a long word after `_` or `(`. */
function addBreakable(parent, text) {
  const [first, ...rest] = text.split(/(?<=::|\/|\w{16}[_(])/);
  parent.append(first);
  for (const part of rest) element(parent, "wbr").after(part);
}

/** Keeps the line number in one piece. */
function addLocation(parent, location) {
  const [path, line] = location.split(/(?=:\d+(?: \(old\))?$)/);
  addBreakable(parent, path);
  if (line) element(parent, "data", { value: line.match(/\d+/) }, line);
}

function addEntryLink(parent, { address, state, sign, text }) {
  element(parent, "b", { class: state }, sign);
  addBreakable(element(parent, "a", { href: `#${address}` }), texts[text]);
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}
