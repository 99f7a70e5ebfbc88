// The address says what is shown: #summary, #summary/list-2, #summary?by=folder&open=src/ for the matrix, an entry
// such as #violation-1 or #change-1, #change-1/diagram, #change-1/map-7, #map-7, #reach-2, or #reach-2/change-1.

/** With a list this is a header's reach, with an entry and no map the diagram, and with nothing the summary. */
let shown = {};
const main = document.querySelector("main");
const focusMain = () => main.focus({ preventScroll: true });
/** How far the reader had scrolled the summary and each list, and which link they left it by. */
const places = new Map();

function opening() {
  if (opensOnSummary) return {};
  return entries.length ? { entry: entries[0] } : { map: single ? maps[0] : listed[0] };
}

/** An address can come from another report, so one that fits nothing here gets a notice. */
function readAddress(address) {
  const [first, second, ...rest] = address.split("/");
  const entry = atAddress(entries, first);
  const map = atAddress(maps, second ?? first);
  const list = atAddress(reachLists, first);
  const part = summaryParts.find(({ dataset }) => dataset.name === second);
  if (!address) return opening();
  if (address.startsWith("summary?")) return { matrixView: address.slice("summary?".length) };
  if (first === "summary" && (!second || part) && !rest.length) return { part };
  if (list && (!second || atAddress(entries, second)) && !rest.length)
    return { list, first: atAddress(entries, second) };
  if (!entry && map && !second) return { map };
  if (!entry || rest.length) {
    return { ...opening(), notice: `This report has no #${address.slice(0, 60)}. It has opened at its start.` };
  }
  if (!second || second === "diagram") return { entry, diagram: Boolean(second) };
  if (entry.maps.includes(map)) return { entry, map };
  return { entry, notice: `#${second.slice(0, 60)} does not show this change. This is the view that shows it best.` };
}

function showStage(id) {
  for (const each of ["summary", "reach", "diagram", "viewer"]) byId(each).hidden = each !== id;
}

function showMap(wanted, drawings, marks) {
  const { entry, map } = wanted;
  const undrawn = !drawings && map.status !== "error" && "This map is not drawn, to keep the report small.";
  const unmarked =
    entry &&
    !marks.boxes.length &&
    ["No box or edge here is the change's own.", ...map.altered.map((at) => `${SIGNS.altered} ${texts[at]}`)].join(" ");
  showHeading(wanted, wanted.notice || undrawn || unmarked || "");
  showStage(drawings && "viewer");
  if (drawings) showDrawings(drawings, { ...marks, unplaced: unplacedIn(drawings, entry ? [entry] : map.entries) });
}

/**
 * Where the address leaves the choice open, the best map stays only if it shows the whole change at a glance. That
 * depends on the room that the panes get, so the map is drawn first. Returns what is then in view.
 */
function showView(wanted, map, drawings) {
  const { entry } = wanted;
  const owner = entry ?? map?.entries[0];
  const marks = drawings && owner ? marksOf(owner, map, drawings) : NO_MARKS;
  if (entry?.state === "altered" && !marks.stroke) markAltered(marks);
  if (wanted.map || (!wanted.diagram && marks.boxes.length)) {
    showMap({ ...wanted, map }, drawings, marks);
    if (wanted.map || (showsWholeChange(entry, marks) && endsFitTogether())) return { entry, map };
  }
  showHeading({ entry }, wanted.notice ?? "");
  showStage(entry ? entry.figures.length && "diagram" : "summary");
  if (entry) showDiagram(entry, drawings, marks);
  else if (!(wanted.part && matrix.root) && !showMatrix(wanted.matrixView)) {
    byId("notice").textContent = "The matrix of this report does not have all that the address names.";
  }
  return { entry };
}

function showList({ list, first }, chains) {
  showHeading({ list }, "");
  showStage("reach");
  showReach(list, chains, first);
  return { list };
}

const placeKey = ({ entry, map }) => !entry && !map && (document.body.dataset.address || "#summary");

/** Another map of the same change keeps the page where it is, so that the panes stay in view. */
function scrollToPlace(before, { part, matrixView }) {
  const place = places.get(placeKey(shown));
  const staysInSummary = placeKey(before) && !before.list && !shown.entry && !shown.map && !shown.list;
  if (!staysInSummary || !(part || matrixView)) {
    if (!shown.entry || shown.entry !== before.entry) main.scrollTop = place?.top ?? 0;
    if (place?.link.matches("#summary *")) place.link.focus({ preventScroll: true });
  }
  if (part && !(place && !staysInSummary)) {
    part.scrollIntoView();
    focusMain();
  }
  if (matrixView && matrix.root && !byId("notice").textContent) revealMatrix();
  if (shown.entry !== before.entry && !byId("diagram").hidden) {
    byId("diagram").querySelector(".end:is(.added, .removed)")?.scrollIntoView({ block: "nearest" });
  }
  if (shown.list && !place) byId("reach").querySelector(".found")?.scrollIntoView({ block: "nearest" });
}

/** The focus goes to the page as a whole if what had it is gone, hidden or scrolled away. */
function keepFocusInSight() {
  const focused = document.activeElement;
  const { top, bottom } = focused.getBoundingClientRect();
  const isAway = main.contains(focused) && (bottom < main.getBoundingClientRect().top || top > innerHeight);
  if (focused === document.body || !focused.checkVisibility() || isAway) focusMain();
}

async function show() {
  const address = location.hash;
  const wanted = readAddress(address.slice(1));
  const map = wanted.map ?? wanted.entry?.maps[0];
  const [drawings, chains] = await Promise.all([unpack(map), wanted.list?.chains && inflate(wanted.list.chains)]);
  if (address !== location.hash) return;

  const [before, focused] = [shown, document.activeElement];
  const isFirst = !("address" in document.body.dataset);
  showSideBar(false);
  if (!isFirst && placeKey(before)) places.set(placeKey(before), { top: main.scrollTop, link: focused });
  if (wanted.entry && !listedEntries().includes(wanted.entry)) clearFilters();
  shown = wanted.list ? showList(wanted, chains) : showView(wanted, map, drawings);
  if (shown.entry && shown.map) shown.entry.lastMap = shown.map;
  markCurrent(shown);
  revealCurrent();
  showHits({ look: !shown.entry });
  document.body.dataset.address = address; // Also tells a script that drives the page that this address is drawn.
  scrollToPlace(before, wanted);
  keepFocusInSight();
  dispatchEvent(new Event("shown"));
}

/** Gives a promise for when the address is drawn. */
function go(...parts) {
  const address = `#${parts.filter(Boolean).join("/")}`;
  if (address === location.hash) return show();
  location.hash = address;
  return new Promise((resolve) => addEventListener("shown", resolve, { once: true }));
}

/** Steps from the address, which a held key can put ahead of what is drawn. */
function stepEntry(by) {
  const { entry, map, first } = readAddress(location.hash.slice(1));
  const addresses = listedEntries().map(({ address }) => address);
  if (!byId("to-summary").hidden) addresses.unshift("summary");
  const at = addresses.indexOf((entry ?? first)?.address ?? (!map && "summary"));
  const next = addresses[at < 0 ? 0 : at + by];
  if (next) go(next);
}

/** From the diagram it goes on from the map that was last in view, and past either end it returns to that map. */
function stepMap(by) {
  const { entry, map = shown.map } = readAddress(location.hash.slice(1));
  const choices = entry?.maps ?? listed;
  const at = choices.indexOf(map ?? entry?.lastMap);
  const next = choices[at < 0 ? 0 : clamp(at + by, 0, choices.length - 1)];
  if (next && next !== map) go(entry?.address, next.address);
}

const toDiagram = () => shown.entry && go(shown.entry.address, "diagram");

byId("to-diagram").onclick = toDiagram;
byId("to-map").onclick = () => shown.map || stepMap(0);
byId("previous-map").onclick = () => stepMap(-1);
byId("next-map").onclick = () => stepMap(1);
byId("previous-change").onclick = () => stepEntry(-1);
byId("next-change").onclick = () => stepEntry(1);
byId("map-menu").onchange = (event) => go(shown.entry.address, event.target.value);
byId("all-maps").onclick = () => {
  listMaps(Infinity);
  markCurrent(shown);
  linksOf(byId("maps"))[FIRST_MAPS].focus();
};
// A link to what is shown already changes no address, yet must scroll there, or close a narrow window's side bar.
document.body.onclick = (event) => {
  if (event.target.closest("a")?.getAttribute("href") === location.hash) show();
};
main.onscrollend = keepFocusInSight;
window.onhashchange = show;
history.scrollRestoration = "manual";
