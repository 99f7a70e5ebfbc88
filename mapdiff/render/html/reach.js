// The full list of the files that gained or lost one header, in parts: one for each include that brought it.

const filesIn = (list) => list.parts.flatMap(({ files }) => files);

function addChain(parent, [path, conditions]) {
  const item = element(parent, "li", { class: isHit(texts[path[0]]) ? "found" : "" });
  addBreakable(element(item, "strong"), texts[path[0]]);
  addBreakable(item, ["", ...path.slice(1).map(textAt)].join(" → "));
  if (texts[conditions]) element(item, "small", {}, texts[conditions]);
}

function addPart(stage, { entry, files }, chains) {
  const section = element(stage, "section");
  const heading = element(section, "h3", {}, `${plural(files.length, "file")} through `);
  if (entry) addEntryLink(heading, entry);
  else heading.append("other includes");
  if (entry) addLocation(element(element(section, "p"), "code"), texts[entry.location]);
  const list = element(section, "ul");
  for (const chain of chains) addChain(list, chain);
}

/** `chains` has those of each part. The part of `first`, a change, stands on top. */
function showReach(list, chains, first) {
  const stage = emptied("reach");
  if (!chains) element(stage, "p", {}, "These files are not listed, to keep the report small. --why lists them.");
  if (filesIn(list).length > list.count) {
    element(stage, "p", {}, "A file that has the header through several of these includes stands under each.");
  }
  const order = [...list.parts.keys()].sort(
    (one, other) => (list.parts[other].entry === first) - (list.parts[one].entry === first),
  );
  for (const at of order) addPart(stage, list.parts[at], chains[at]);
}
