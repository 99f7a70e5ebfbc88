// What stands above the drawing: the title, the facts, and the choice between the diagram and the maps.

/** A piece with an address is a link. */
function addFact(list, ...pieces) {
  const item = element(list, "li");
  for (const [text, address] of pieces)
    element(item, address ? "a" : "span", address ? { href: `#${address}` } : {}, text);
}

function showTitle({ entry, map, list }) {
  const title = emptied("title");
  const { state, sign } = entry ?? list ?? {};
  title.className = state ?? "";
  if (sign) element(title, "b", {}, sign);
  addBreakable(element(title, "span"), texts[(entry ?? list)?.text ?? map?.heading] ?? "Summary");
}

function showMembers(entry) {
  const list = emptied("members");
  for (const text of entry?.members ?? []) element(list, "li", { class: entry.state }, texts[text]);
}

function showFacts({ entry, map }) {
  const list = emptied("facts");
  list.classList.remove("whole");
  if (entry && texts[entry.location]) addLocation(element(element(list, "li"), "code"), texts[entry.location]);
  for (const pieces of entry?.facts ?? []) addFact(list, ...pieces.map((piece) => piece.map(textAt)));
  if (entry || !map) return;
  for (const each of map.entries) addFact(list, [`${each.sign} ${texts[each.text]}`, `${each.address}/${map.address}`]);
  for (const at of map.altered) addFact(list, [`${SIGNS.altered} ${texts[at]}`]);
}

/** Many facts are cut off, to leave room for the drawing, and a button then says so. */
function offerMoreFacts() {
  const { classList, scrollHeight, clientHeight } = byId("facts");
  byId("more-facts").hidden = !classList.contains("whole") && scrollHeight <= clientHeight + 1;
  byId("more-facts").textContent = classList.contains("whole") ? "Show less" : "Show more";
}

/** The name of a call graph's file is mostly a hash, which is shortened. */
function showWhere(map) {
  const where = byId("where");
  const path = map && [...new Set([map.oldPath, map.path].map(textAt))].join(" → ");
  where.title = path ?? "";
  where.textContent = map ? dotted([texts[map.summary], path.replace(/([0-9a-f]{7})[0-9a-f]{17,}/g, "$1…")]) : "";
  where.className = map?.status ?? "";
}

function showChoices({ entry, map }) {
  const choices = entry?.maps ?? listed;
  const at = choices.indexOf(map);
  const menu = byId("map-menu");
  byId("views").hidden = entry ? !choices.length : at < 0;
  byId("to-diagram").hidden = byId("to-map").hidden = !entry;
  byId("to-diagram").ariaPressed = !map;
  byId("to-map").ariaPressed = Boolean(map);
  byId("to-map").textContent = plural(choices.length, "map");
  byId("map-steps").hidden = !map || choices.length < 2;
  byId("position").textContent = `${number(at + 1)} of ${number(choices.length)}`;
  byId("previous-map").ariaDisabled = at === 0;
  byId("next-map").ariaDisabled = at === choices.length - 1;
  menu.hidden = !entry || !map;
  if (menu.hidden) return;
  if (menu.entry !== entry) {
    menu.replaceChildren(...choices.map((each) => new Option(texts[each.heading], each.address)));
  }
  Object.assign(menu, { entry, selectedIndex: at });
}

function showHeading(shown, notice) {
  byId("notice").textContent = notice;
  showTitle(shown);
  showDifference(shown.entry);
  showMembers(shown.entry);
  showFacts(shown);
  offerMoreFacts();
  showWhere(shown.map);
  showChoices(shown);
}

byId("more-facts").onclick = () => {
  byId("facts").classList.toggle("whole");
  offerMoreFacts();
};
window.onresize = offerMoreFacts;
