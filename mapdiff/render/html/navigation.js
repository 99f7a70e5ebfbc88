// The address says what is shown: #summary, #violation-1, #cycle-1, #change-1, #change-1/diagram, #change-1/map-7
// or #map-7.

/** With an entry and no map this is the diagram, and with neither the summary. */
let shown = {};
const atAddress = (list, address) => list.find((each) => each.address === address);
const focusMain = () => document.querySelector("main").focus({ preventScroll: true });

function opening() {
  if (opensOnSummary) return {};
  return entries.length ? { entry: entries[0] } : { map: single ? maps[0] : listed[0] };
}

/** An address can come from another report, so one that fits nothing here gets a notice. */
function readAddress(address) {
  const [first, second, ...rest] = address.split("/");
  const entry = atAddress(entries, first);
  const map = atAddress(maps, second ?? first);
  if (!address) return opening();
  if (address === "summary") return {};
  if (!entry && map && !second) return { map };
  if (!entry || rest.length) {
    return { ...opening(), notice: `This report has no #${address.slice(0, 60)}. It has opened at its start.` };
  }
  if (!second || second === "diagram") return { entry, diagram: Boolean(second) };
  if (entry.maps.includes(map)) return { entry, map };
  return { entry, notice: `#${second.slice(0, 60)} does not show this change. This is the view that shows it best.` };
}

function showStage(id) {
  for (const each of ["summary", "diagram", "viewer"]) byId(each).hidden = each !== id;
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
  if (drawings) showDrawings(drawings, marks);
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
  showStage(entry ? "diagram" : "summary");
  if (entry) showDiagram(entry, drawings, marks);
  return { entry };
}

async function show() {
  const address = location.hash;
  const wanted = readAddress(address.slice(1));
  const map = wanted.map ?? wanted.entry?.maps[0];
  const drawings = await unpack(map);
  if (address !== location.hash) return;

  const focused = document.activeElement;
  showSideBar(false);
  shown = showView(wanted, map, drawings);
  markCurrent(shown);
  revealCurrent();
  showHits({ look: !shown.entry });
  if (!focused.checkVisibility()) focusMain();
  if (shown.map && narrow.matches) byId("panes").scrollIntoView({ block: "nearest" });
  else document.querySelector("main").scrollTop = 0;
  document.body.dataset.address = address; // Tells a script that drives the page that this address is drawn.
}

function go(...parts) {
  const address = `#${parts.filter(Boolean).join("/")}`;
  if (address === location.hash) show();
  else location.hash = address;
}

/** Steps from the address, which a held key can put ahead of what is drawn. */
function stepEntry(by) {
  const { entry, map } = readAddress(location.hash.slice(1));
  const addresses = linksOf(byId("changes")).map(({ hash }) => hash.slice(1));
  const at = addresses.indexOf(entry?.address ?? (!map && "summary"));
  const next = addresses[at < 0 ? 0 : at + by];
  if (next) go(next);
}

function stepMap(by) {
  const { entry, map = shown.map } = readAddress(location.hash.slice(1));
  const choices = entry?.maps ?? listed;
  const at = choices.indexOf(map);
  const next = choices[at < 0 ? 0 : at + by];
  if (next) go(entry?.address, next.address);
}

const toDiagram = () => shown.entry && go(shown.entry.address, "diagram");

byId("to-diagram").onclick = toDiagram;
byId("to-map").onclick = () => shown.map || stepMap(1);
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
// A link to what is shown already changes no address, yet must close the side bar of a narrow window.
document.querySelector("aside").onclick = (event) => {
  if (event.target.closest("a")?.hash === location.hash) show();
};
window.onhashchange = show;
