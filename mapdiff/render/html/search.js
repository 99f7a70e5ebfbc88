// The search and the filters. A hit gets a ring, so that it keeps its own colour.

const query = () => byId("search").value.trim().toLowerCase();
const isHit = (text) => Boolean(query()) && text.toLowerCase().includes(query());
const namesIn = ([, ranks]) => ranks.flat().flatMap(([, names]) => names);
const wordsOf = (entry) => [
  entry.text,
  ...subjectsOf(entry),
  ...entry.difference.map(([text]) => text),
  ...entry.members,
  ...entry.pages.map(([page]) => page),
  ...entry.facts.flat().map(([text]) => text),
  ...entry.figures.flatMap(namesIn),
];
/** The names of what an entry is about, as opposed to what it mentions. */
const subjectsOf = ({ group, location, ends: [source, target] }) => [group, location, texts[source] ? source : target];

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

/** A change can be found by a file that gained or lost a header through it. This names such files among its facts. */
function showFoundInReach({ entry }) {
  byId("found-in-reach")?.remove();
  const [part] = entry?.parts.filter(({ files }) => files.some(isFoundFile)) ?? [];
  if (!part) return;
  const names = part.files.filter(isFoundFile).map(textAt);
  const said = names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${number(names.length - 3)} more` : "");
  addFact(
    byId("facts"),
    [`Among the files that ${part.list.state === "added" ? "gained" : "lost"} ${texts[part.list.header]}: `],
    [said, `${part.list.address}/${entry.address}`],
  );
  byId("facts").lastChild.id = "found-in-reach";
}

function hitsInWords(boxes) {
  const [rows, files] = [foundRows().length, foundFiles().length];
  const unlisted = reachLists.filter(({ chains }) => !chains).length;
  const counts = [
    listedEntries().length && plural(listedEntries().length, entryNoun),
    listed.length && plural(listed.length, hasMaps ? "map" : "unread file"),
    boxes.length && `${plural(boxes.length, "node")} in this map`,
    rows && `${plural(rows, "line")} of the summary`,
    files && `${plural(files, "file")} in the matrix`,
  ];
  const caveat = unlisted
    ? `. Not searched: the files that reach ${plural(unlisted, "header")}, which are not listed`
    : "";
  return `Found ${counts.filter(Boolean).join(", ") || "nothing"}${caveat}`;
}

function showHits({ look = false } = {}) {
  const boxes = foundBoxes();
  for (const ring of document.querySelectorAll(".ring")) ring.remove();
  for (const { element: node, x, y, width, height } of withPartners(boxes)) {
    element(node, "rect", { class: "ring", x: x - 5, y: y - 5, width: width + 10, height: height + 10, rx: 6 });
  }
  for (const thing of document.querySelectorAll(".thing")) thing.classList.toggle("found", isHit(thing.textContent));
  if (shown.list) markFoundChains();
  showFoundInReach(shown);
  document.querySelectorAll("#facts li > :not(code), #members li").forEach(highlight);
  if (byId("facts").querySelector("mark") && !byId("more-facts").hidden) byId("facts").classList.add("whole");
  offerMoreFacts();
  byId("hits").textContent = query() ? hitsInWords(boxes) : "";
  if (look && boxes.length) goTo(boxes[0]);
}

/** The sections of these entries. What the search finds only among their facts comes after the rest. */
function inParts(found, isOwn) {
  const { true: own = [], false: others = [] } = Object.groupBy(found, isOwn);
  const sections = Map.groupBy(own.length ? own : others, (entry) => texts[entry.section]);
  if (own.length && others.length) sections.set("Mentioned in", others);
  return [...sections].map(([title, some]) => ({ title, entries: some }));
}

function filter() {
  const [wanted, kind, section] = [query(), byId("kind").value, byId("section").value];
  const hits = wanted && texts.map((text, at) => `${text}\n${pathOf(at)}`.toLowerCase().includes(wanted));
  const statuses = [...byId("statuses").querySelectorAll(":checked")].map((box) => box.value);
  const hasHit = (words) => !wanted || words.some((at) => hits[at]);
  const isOfKind = (map) => map.kind === kind;
  const isInSection = (entry) => texts[entry.section] === section;
  const found = entries.filter(
    (entry) =>
      (!wanted || hasHit(wordsOf(entry)) || entry.parts.some(({ files }) => hasHit(files))) &&
      (!kind || entry.maps.some(isOfKind)) &&
      (!section || isInSection(entry)),
  );
  listedParts = inParts(found, (entry) => !wanted || hasHit(subjectsOf(entry)));
  listed = maps.filter(
    (map) =>
      statuses.includes(map.status) &&
      (!kind || isOfKind(map)) &&
      (!section || map.entries.some(isInSection)) &&
      hasHit([map.path, map.heading, ...map.names]),
  );
  listed.sort((one, other) => (other.status === "error") - (one.status === "error"));
  byId("change-count").textContent = number(found.length);
  byId("map-count").textContent = number(listed.length);
  filterSummary(hasHit);
  listEntries();
  byId("no-changes").hidden = byId("entries").childElementCount > 0 || !entries.length;
  listMaps(FIRST_MAPS);
  markCurrent(shown);
  showChoices(shown);
  showHits();
}

function clearFilters() {
  for (const id of ["search", "section", "kind"]) byId(id).value = "";
  filter();
}

/** The next hit in the map in view. Where it has none, the first change that was found, or else the first map, or the summary. */
async function goToHit() {
  const boxes = foundBoxes();
  const [[entry], [row], [file]] = [listedEntries(), foundRows(), foundFiles()];
  if (boxes.length) {
    showSideBar(false);
    goTo(boxes[(boxes.indexOf(pointed) + 1) % boxes.length]);
  } else if (entry || listed.length) {
    showTab(entry ? "changes" : "map-list");
    go((entry ?? listed[0]).address);
  } else if (row || file) {
    await go(row ? "summary" : addressOfFile(file));
    row?.scrollIntoView({ block: "center" });
  }
}

function startSearch() {
  showSideBar(true);
  byId("search").focus();
  byId("search").select();
}

byId("search").oninput = byId("section").onchange = byId("kind").onchange = byId("statuses").onchange = filter;
