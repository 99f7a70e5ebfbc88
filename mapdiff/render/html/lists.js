// The side bar: its three tabs, and the lists of changes and maps. Each list is one stop for the Tab key.

const STATUSES = {
  error: "unreadable",
  changed: "changed",
  added: "added",
  removed: "removed",
  layout: "layout only",
  same: "same",
};
const FIRST_MAPS = 200;
/** How many rows of a section are listed until the reader asks for the rest. */
const FIRST_ENTRIES = 100;
const tabs = [...byId("tabs").children];
const narrow = matchMedia("(max-width: 800px)");
/** The maps that pass the search and the filters. */
let listed = [];
/** The entries that do, in the order of the list. Each part has a title and its entries. */
let listedParts = [];
const wholeParts = new Set();
const listedEntries = () => listedParts.flatMap((part) => part.entries);

const openTab = () => byId(tabs.find((tab) => tab.ariaPressed === "true").value);
const linksOf = (list) => [...list.querySelectorAll("li > a, #to-summary:not([hidden])")];

/** Rows get their true height only as they come into sight, which can push this one out again. */
function reveal(find, frames = 3) {
  find()?.scrollIntoView({ block: "nearest" });
  if (frames) requestAnimationFrame(() => reveal(find, frames - 1));
}

const revealCurrent = () =>
  reveal(() => openTab().querySelector(":focus") ?? openTab().querySelector("[aria-current]"));

function showTab(id) {
  for (const tab of tabs) {
    tab.ariaPressed = tab.value === id;
    byId(tab.value).hidden = tab.value !== id;
  }
  revealCurrent();
}

/** In a narrow window the side bar takes the place of the drawing while it is open. */
function showSideBar(open) {
  document.body.classList.toggle("listing", open);
  byId("menu").ariaExpanded = open;
  if (open) revealCurrent();
}

function addRow(list, entry) {
  const link = element(element(list, "li"), "a", { href: `#${entry.address}`, class: entry.state, tabindex: -1 });
  element(link, "b", {}, entry.sign);
  addBreakable(element(link, "span"), texts[entry.text]);
  if (entry.difference.length && !entry.isInTitle) addExcerpt(element(link, "q"), entry);
  const [small, rest] = [element(link, "small"), dotted([texts[entry.below], entry.maps.length && plural(entry.maps.length, "map")])];
  addLocation(small, texts[entry.location]);
  addBreakable(small, texts[entry.location] && rest ? ` · ${rest}` : rest);
}

/** In a long report, the changes to one class or file stand under its name. */
function addGroups(section, some) {
  for (const [name, group] of Map.groupBy(some, (entry) => (isLong && !query() ? texts[entry.group] : ""))) {
    const holder = element(section, "div");
    if (name && group.length > 1) element(holder, "h3", {}, name);
    const list = element(holder, "ol");
    for (const entry of group) addRow(list, entry);
  }
}

/** Lists the rest of a part, and moves the focus to the first new row. */
function openPart({ title, entries: all }, first) {
  wholeParts.add(title);
  listEntries();
  markCurrent(shown);
  focusInList(byId("changes"), byId("entries").querySelector(`[href="#${all[first].address}"]`));
}

function listEntries() {
  const list = emptied("entries");
  for (const part of listedParts) {
    const { title, entries: all } = part;
    const isCounted = isLong && minorSections.includes(title) && listedParts.length > 1 && !query();
    const most = wholeParts.has(title) ? all.length : isCounted ? 0 : FIRST_ENTRIES;
    const section = element(list, "section");
    if (isLong || listedParts.length > 1 || byId("section").length > 2) element(section, "h2", {}, title);
    addGroups(section, all.slice(0, most));
    if (all.length <= most) continue;
    const said = most ? `and ${number(all.length - most)} more` : `Show ${number(all.length)}`;
    element(section, "button", {}, said).onclick = () => openPart(part, most);
  }
  listFoundRows(list);
}

/** The lines of the summary that the search finds, and that are no entries. Each leads to its list there. */
function listFoundRows(parent) {
  const rows = foundRows().filter((row) => !row.querySelector(":scope > b + a"));
  if (!rows.length) return;
  const section = element(parent, "section", { id: "found-rows" });
  element(section, "h2", {}, "In the summary");
  const list = element(section, "ol");
  for (const row of rows.slice(0, FIRST_ENTRIES)) {
    const href = `#summary/${row.closest("[data-name]").dataset.name}`;
    addBreakable(element(element(list, "li"), "a", { href, tabindex: -1 }), row.textContent);
  }
}

function listMaps(most) {
  const list = emptied("maps");
  for (const map of listed.slice(0, most)) {
    const link = element(
      element(list, "li"),
      "a",
      { href: `#${map.address}`, class: map.status, tabindex: -1 },
      texts[map.heading],
    );
    element(link, "small", {}, [STATUSES[map.status], texts[map.summary]].filter(Boolean).join(": "));
  }
  byId("all-maps").hidden = listed.length <= most;
}

function makeTabStop(list, link) {
  for (const other of list.querySelectorAll("a[tabindex='0']")) other.tabIndex = -1;
  if (link) link.tabIndex = 0;
}

/** Marks what is shown in both lists. */
function markCurrent({ entry, map, list: reach }) {
  if (listed.indexOf(map) >= byId("maps").childElementCount) listMaps(Infinity);
  const part = entry && listedParts.find(({ entries: all }) => all.includes(entry));
  if (part && !byId("entries").querySelector(`[href="#${entry.address}"]`)) {
    wholeParts.add(part.title);
    listEntries();
  }
  for (const [list, address] of [
    [byId("changes"), entry?.address ?? (!map && !reach && "summary")],
    [byId("maps"), map?.address],
  ]) {
    const links = linksOf(list);
    const link = links.find(({ hash }) => hash === `#${address}`);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link?.setAttribute("aria-current", "true");
    makeTabStop(list, link ?? links[0]);
    if (list.contains(document.activeElement)) link?.focus({ preventScroll: true });
  }
}

function focusInList(list, link) {
  makeTabStop(list, link);
  link.focus();
  revealCurrent();
}

function moveFocus(list, by) {
  const links = linksOf(list);
  focusInList(list, links[clamp(links.indexOf(document.activeElement) + by, 0, links.length - 1)]);
}

for (const [status, word] of Object.entries(STATUSES)) {
  const count = maps.filter((map) => map.status === status).length;
  if (!count) continue;
  const option = element(byId("statuses"), "label");
  element(option, "input", { type: "checkbox", value: status }).checked = !["layout", "same"].includes(status);
  option.append(` ${word} (${number(count)})`);
}
for (const kind of [...new Set(maps.map((map) => map.kind))].sort()) element(byId("kind"), "option", {}, kind);
for (const title of new Set(entries.map((entry) => texts[entry.section])))
  element(byId("section"), "option", {}, title);
byId("to-summary").hidden = !opensOnSummary && !byId("shape");
tabs[1].hidden = !maps.length;
tabs[2].hidden = !byId("notes").childElementCount;
byId("section").hidden = byId("section").length < 3;
for (const each of document.querySelectorAll(".of-maps")) each.hidden = !hasMaps;
for (const tab of tabs) tab.onclick = () => showTab(tab.value);
byId("menu").onclick = () => showSideBar(!document.body.classList.contains("listing"));
document.body.classList.add("scripted");
showTab(entries.length || !maps.length ? "changes" : "map-list");
