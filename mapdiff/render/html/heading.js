// What stands above the drawing: the title, the facts, and the choice between the diagram and the maps.

/** With an address, the fact is a link. */
function addFact(list, text, address = "") {
  element(element(list, "li"), address ? "a" : "span", address ? { href: `#${address}` } : {}, text);
}

function showTitle({ entry, map }) {
  const title = emptied("title");
  title.className = entry?.state ?? "";
  if (entry) element(title, "b", {}, SIGNS[entry.state] ?? "!");
  addBreakable(element(title, "span"), entry ? texts[entry.text] : map ? texts[map.heading] : "Summary");
}

function showFacts({ entry, map }) {
  const list = emptied("facts");
  if (entry && texts[entry.location]) element(element(list, "li"), "code", {}, texts[entry.location]);
  for (const [text, address] of entry?.facts ?? []) addFact(list, texts[text], address);
  if (entry || !map) return;
  for (const each of map.entries) {
    addFact(list, `${SIGNS[each.state]} ${texts[each.text]}`, `${each.address}/${map.address}`);
  }
  for (const at of map.altered) addFact(list, `${SIGNS.altered} ${texts[at]}`);
}

/** One line, cut at its end, since the name of a call graph's file is mostly a hash. */
function showWhere(map) {
  const where = byId("where");
  const path = map && [...new Set([map.oldPath, map.path].map(textAt))].join(" → ");
  where.textContent = where.title = map ? dotted([texts[map.summary], path]) : "";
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
  showFacts(shown);
  showWhere(shown.map);
  showChoices(shown);
}
