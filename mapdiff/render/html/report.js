// The lists, and the address that says what is shown: #change-1, #change-1/map-7 or #map-7.

const { single, changes, maps, texts } = JSON.parse(byId("data").textContent);
const STATUSES = { error: "unreadable", changed: "changed", added: "added", removed: "removed", layout: "layout only", same: "same" };
const FIRST_MAPS = 200;
const changeItems = [...byId("changes").children];
const query = () => byId("search").value.trim().toLowerCase();
let shown = {}, listed = [];

maps.forEach((map, at) => Object.assign(map, { address: `map-${at + 1}`, changes: [] }));
changes.forEach((change, at) => {
  Object.assign(change, { at, address: `change-${at + 1}`, maps: change.maps.map((number) => maps[number]), best: maps[change.best] });
  for (const map of change.maps) map.changes.push(change);
});

function listMaps(most) {
  byId("maps").replaceChildren();
  for (const map of listed.slice(0, most)) {
    const link = element(element(byId("maps"), "li"), "a", { href: `#${map.address}`, class: map.status }, texts[map.heading]);
    element(link, "small", {}, [STATUSES[map.status], texts[map.summary]].filter(Boolean).join(": "));
  }
  byId("all-maps").hidden = listed.length <= most;
  markCurrent();
}

function filter() {
  const wanted = query(), kind = byId("kind").value;
  const hits = texts.map((text) => text.toLowerCase().includes(wanted));
  const statuses = [...byId("statuses").querySelectorAll(":checked")].map((box) => box.value);
  const ofKind = (map) => !kind || map.kind === kind;
  changeItems.forEach((item, at) => {
    item.hidden = !(item.textContent.toLowerCase().includes(wanted) && changes[at].maps.some(ofKind));
  });
  byId("no-changes").hidden = !changes.length || changeItems.some((item) => !item.hidden);
  listed = maps.filter((map) => (
    statuses.includes(map.status) && ofKind(map) && [map.path, map.heading, ...map.names].some((at) => hits[at])
  ));
  listed.sort((one, other) => (other.status === "error") - (one.status === "error"));
  byId("map-count").textContent = `${listed.length.toLocaleString("en")} of ${maps.length.toLocaleString("en")}`;
  listMaps(FIRST_MAPS);
  markFound(wanted);
}

function markCurrent() {
  for (const link of document.querySelectorAll("[aria-current]")) link.removeAttribute("aria-current");
  const { change, map } = shown;
  for (const address of [change?.address, map?.address, `${change?.address}/${map?.address}`]) {
    document.querySelector(`a[href="#${address}"]:not(#where a)`)?.setAttribute("aria-current", "true");
  }
}

/** What to set off in the drawings: the change's own edge and its ends, or else its node, and their partners. */
function choose(drawings, map, change) {
  const sides = (change?.change === "removed" ? drawings : [...drawings].reverse()).filter(Boolean);
  const ours = (item) => (change?.ends.length ? item.cause === change.at : isChanged(item));
  const boxes = sides.flatMap((side) => side.boxes), strokes = sides.flatMap((side) => side.strokes).filter(ours);
  const [from, to] = change?.ends.map((at) => texts[at]) ?? [];
  const placed = map === change?.best && boxes.find((box) => box.line === change.line && box.state === change.change);
  const worth = ({ ends }) => 4 * ends.includes(placed) + 2 * (ends[0].text === from) + (ends[1].text === to) + !ends.every(isChanged);
  const box = placed || boxes.find((each) => ours(each) && each.text === to) || boxes.find(ours);
  const fitting = strokes.filter(({ ends }) => !box || (change?.ends.length && from) || ends.includes(box));
  const stroke = fitting.reduce((best, each) => (worth(each) > worth(best) ? each : best), fitting[0]);
  return stroke ? [stroke, ...withPartners(stroke.ends)] : withPartners([box]);
}

function showHeader(change, map) {
  const [title, where, others] = ["title", "where", "others"].map(byId);
  const emptied = (part) => { part.replaceChildren(); return part; };
  emptied(title).className = change?.change ?? "";
  if (change) element(title, "b", {}, SIGNS[change.change]);
  title.append(change ? texts[change.text] : map ? texts[map.heading] : document.querySelector("h1").textContent);
  const path = map && [...new Set([map.oldPath, map.path])].map((at) => texts[at]).join(" → ");
  const about = map ? [change && `Shown in ${texts[map.heading]}`, path, ...[map.summary, ...map.altered].map((at) => texts[at])] : [];
  if (map && !map.packed && map.status !== "error") about.push("not drawn, to keep this report small");
  if (!map && maps.length) about.push("To look at a map, tick its status and choose it from the list.");
  where.textContent = about.filter(Boolean).join(" · ");

  const links = change ? change.maps.map((each) => [change, each, each.heading]) : map?.changes.map((each) => [each, map, each.text]) ?? [];
  others.hidden = links.length < (change ? 2 : 1);
  others.firstChild.textContent = change ? `${links.length.toLocaleString("en")} maps show this change` : "Real changes in this map";
  if (!change || change !== shown.change) {
    others.open = links.length <= 12;
    emptied(others.lastChild);
    for (const [one, where, text] of links) {
      element(element(others.lastChild, "li"), "a", { href: `#${one.address}/${where.address}` }, texts[text]);
    }
  }
}

async function show() {
  const numbered = (list, name) => list[location.hash.match(`${name}-(\\d+)`)?.[1] - 1];
  let change = numbered(changes, "change"), map = numbered(maps, "map");
  if (!change && !map) [change, map] = [changes[0], changes.length ? null : single ? maps[0] : listed[0]];
  map ??= change?.best ?? change?.maps[0];
  showHeader(change, map);
  const mine = (shown = { change, map });
  markCurrent();
  changeItems[change?.at]?.scrollIntoView({ block: "nearest" });
  const drawings = map?.packed && (await unpack(map, texts));
  if (mine !== shown) return;
  byId("viewer").hidden = !drawings;
  if (!drawings) return;
  showDrawings(drawings, choose(drawings, map, change ?? map.changes[0]));
  const [found] = markFound(query());
  if (found && !change) lookAt(found);
}

function step(list, current, by, prefix = "") {
  const at = list.indexOf(current), next = list[at < 0 ? 0 : at + by];
  if (next) location.hash = prefix + next.address;
}

const stepChange = (by) => step(changes.filter(({ at }) => !changeItems[at].hidden), shown.change, by);
const stepMap = (by) => step(shown.change?.maps ?? listed, shown.map, by, shown.change ? `${shown.change.address}/` : "");
const KEYS = {
  "/": () => byId("search").focus(),
  j: () => stepChange(1), k: () => stepChange(-1), n: () => stepMap(1), p: () => stepMap(-1),
  "]": () => stepNode(1), "[": () => stepNode(-1),
  "+": () => zoom(1.3), "=": () => zoom(1.3), "-": () => zoom(1 / 1.3), f: fit, c: showChosen,
  ArrowLeft: () => pan(-80, 0), ArrowRight: () => pan(80, 0), ArrowUp: () => pan(0, -80), ArrowDown: () => pan(0, 80),
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("#search, select")) {
    if (event.target.id === "search" && ["Enter", "Escape"].includes(event.key)) event.target.blur();
    if (event.target.id === "search" && event.key === "Enter") document.querySelector("nav li:not([hidden]) a")?.click();
  } else if (Object.hasOwn(KEYS, event.key) && !(event.key.startsWith("Arrow") && byId("viewer").hidden)) {
    event.preventDefault();
    KEYS[event.key]();
  }
};

for (const [status, word] of Object.entries(STATUSES)) {
  const count = maps.filter((map) => map.status === status).length;
  if (!count) continue;
  const option = element(byId("statuses"), "label");
  element(option, "input", { type: "checkbox", value: status }).checked = !["layout", "same"].includes(status);
  option.append(` ${word} (${count.toLocaleString("en")})`);
}
for (const kind of [...new Set(maps.map((map) => map.kind))].sort()) element(byId("kind"), "option", {}, kind);

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark", dark.matches);
dark.onchange();
byId("theme").onclick = () => document.documentElement.classList.toggle("dark");
byId("all-maps").onclick = () => listMaps(Infinity);
byId("search").oninput = byId("kind").onchange = byId("statuses").onchange = filter;
window.onhashchange = show;
filter();
show();
