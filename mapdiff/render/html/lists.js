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
const tabs = [...byId("tabs").children];
const narrow = matchMedia("(max-width: 800px)");
/** The maps that pass the search and the filters. */
let listed = [];

byId("changes")
  .querySelectorAll("li")
  .forEach((item, at) => {
    entries[at].item = item;
  });

const openTab = () => byId(tabs.find((tab) => tab.ariaPressed === "true").value);
const linksOf = (list) => [...list.querySelectorAll("li:not([hidden]) > a, #to-summary")];

/** Rows get their true height only as they come into sight, which can push the current one out again. */
function revealCurrent(frames = 3) {
  openTab().querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (frames) requestAnimationFrame(() => revealCurrent(frames - 1));
}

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

function moveFocus(list, by) {
  const links = linksOf(list);
  const link = links[clamp(links.indexOf(document.activeElement) + by, 0, links.length - 1)];
  makeTabStop(list, link);
  link.focus();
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
tabs[1].hidden = !maps.length;
tabs[2].hidden = !byId("notes").childElementCount;
byId("section").hidden = byId("section").length < 3;
for (const each of document.querySelectorAll(".of-maps")) each.hidden = !hasMaps;
for (const tab of tabs) tab.onclick = () => showTab(tab.value);
byId("menu").onclick = () => showSideBar(!document.body.classList.contains("listing"));
document.body.classList.add("scripted");
showTab(entries.length || !maps.length ? "changes" : "map-list");
