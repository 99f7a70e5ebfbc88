// The full list of the files that gained or lost one header, in parts: one for each include that brought it.

/** How many chains of a part are in view at the start, where other parts follow it. */
const FIRST_CHAINS = 25;
const filesIn = (list) => list.parts.flatMap(({ files }) => files);
/** A chain names a file briefly, and the search also finds it by its path. */
const isFoundFile = (name) => isHit(texts[name]) || isHit(pathOf(name));

function addChain(parent, [path, conditions]) {
  const item = Object.assign(element(parent, "li"), { file: path[0] });
  addBreakable(element(item, "strong", { title: pathOf(path[0]) }), texts[path[0]]);
  addBreakable(item, ["", ...path.slice(1).map(textAt)].join(" → "));
  if (texts[conditions]) element(item, "small", {}, texts[conditions]);
}

function addPart(stage, { entry, files }, chains, inView) {
  const section = element(stage, "section");
  const heading = element(section, "h3", {}, `${plural(files.length, "file")} through `);
  if (entry) addEntryLink(heading, entry);
  else heading.append("other includes");
  if (entry) addLocation(element(element(section, "p"), "code"), texts[entry.location]);
  let list = element(section, "ul");
  chains.forEach((chain, at) => {
    if (at === inView) {
      const rest = element(section, "details");
      element(rest, "summary", {}, `and ${number(chains.length - at)} more`);
      list = element(rest, "ul");
    }
    addChain(list, chain);
  });
}

/** `chains` has those of each part. The part of `first`, a change, stands on top and is whole. */
function showReach(list, chains, first) {
  const stage = emptied("reach");
  const files = filesIn(list);
  const isWhole = ({ entry }) => list.parts.length === 1 || (Boolean(first) && entry === first);
  if (!chains) element(stage, "p", {}, "These files are not listed, to keep the report small. --why lists them.");
  if (files.length > new Set(files).size) {
    element(stage, "p", {}, "A file that has the header through several of these includes stands under each.");
  }
  for (const part of list.parts.toSorted((one, other) => isWhole(other) - isWhole(one))) {
    addPart(stage, part, chains[list.parts.indexOf(part)], isWhole(part) ? Infinity : FIRST_CHAINS);
  }
}

function markFoundChains() {
  for (const item of byId("reach").querySelectorAll("li")) {
    const isFound = item.classList.toggle("found", isFoundFile(item.file));
    if (isFound && item.closest("details")) item.closest("details").open = true;
  }
}
