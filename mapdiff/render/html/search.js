// The search and the filters. A hit gets a ring, so that it keeps its own colour.

const query = () => byId("search").value.trim().toLowerCase();
const isHit = (text) => Boolean(query()) && text.toLowerCase().includes(query());
const namesIn = ([, ranks]) => ranks.flat().flatMap(([, names]) => names);
const wordsOf = (entry) => [
  entry.text,
  entry.location,
  ...entry.facts.map(([text]) => text),
  ...entry.figures.flatMap(namesIn),
];
const listedEntries = () => entries.filter(({ item }) => !item.hidden);

/** The boxes of the map in view that the search finds. A node that is on both sides counts once. */
function foundBoxes() {
  const boxes = byId("viewer").hidden ? [] : panes.toReversed().flatMap(drawnBoxes);
  const found = boxes.filter((box) => box.name && isHit(box.text));
  return found.filter((box) => box.side || !found.includes(box.partner));
}

function highlight(fact) {
  const text = fact.textContent;
  const start = text.toLowerCase().indexOf(query());
  const end = start + query().length;
  fact.textContent = isHit(text) ? text.slice(0, start) : text;
  if (isHit(text)) element(fact, "mark", {}, text.slice(start, end)).after(text.slice(end));
}

function showHits({ look = false } = {}) {
  const boxes = foundBoxes();
  for (const ring of document.querySelectorAll(".ring")) ring.remove();
  for (const { element: node, x, y, width, height } of withPartners(boxes)) {
    element(node, "rect", { class: "ring", x: x - 5, y: y - 5, width: width + 10, height: height + 10, rx: 6 });
  }
  for (const thing of document.querySelectorAll(".thing")) thing.classList.toggle("found", isHit(thing.textContent));
  byId("facts").querySelectorAll("li > *").forEach(highlight);
  byId("facts").querySelector("mark")?.scrollIntoView({ block: "nearest" });
  const here = !byId("viewer").hidden && `${plural(boxes.length, "node")} in this map`;
  const counts = [plural(listedEntries().length, "change"), plural(listed.length, "map"), here];
  byId("hits").textContent = query() ? `Found ${counts.filter(Boolean).join(", ")}` : "";
  if (look && boxes.length) goTo(boxes[0]);
}

function filter() {
  const wanted = query();
  const kind = byId("kind").value;
  const hits = texts.map((text) => text.toLowerCase().includes(wanted));
  const statuses = [...byId("statuses").querySelectorAll(":checked")].map((box) => box.value);
  const isOfKind = (map) => map.kind === kind;
  for (const entry of entries) {
    entry.item.hidden = !wordsOf(entry).some((at) => hits[at]) || Boolean(kind && !entry.maps.some(isOfKind));
  }
  listed = maps.filter(
    (map) =>
      statuses.includes(map.status) &&
      (!kind || isOfKind(map)) &&
      [map.path, map.heading, ...map.names].some((at) => hits[at]),
  );
  listed.sort((one, other) => (other.status === "error") - (one.status === "error"));
  byId("no-changes").hidden = listedEntries().length > 0;
  byId("change-count").textContent = number(listedEntries().length);
  byId("map-count").textContent = number(listed.length);
  listMaps(FIRST_MAPS);
  markCurrent(shown);
  showChoices(shown);
  showHits();
}

/** The next hit in the map in view. Where it has none, the first change that was found, or else the first map. */
function goToHit() {
  const boxes = foundBoxes();
  const [entry] = listedEntries();
  if (boxes.length) {
    showSideBar(false);
    goTo(boxes[(boxes.indexOf(pointed) + 1) % boxes.length]);
  } else if (entry || listed.length) {
    showTab(entry ? "changes" : "map-list");
    go((entry ?? listed[0]).address);
  }
}

function startSearch() {
  showSideBar(true);
  byId("search").focus();
  byId("search").select();
}

byId("search").oninput = byId("kind").onchange = byId("statuses").onchange = filter;
