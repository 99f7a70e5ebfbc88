// The report's data, as data.py writes it. An entry is one row of the list: a violation, a warning, a cycle or a change.

const { single, isLong, hasAnswer, minorSections, entryNoun, entries, maps, texts, packed } = JSON.parse(
  byId("data").textContent,
);
const opensOnSummary = isLong || hasAnswer;
const textAt = (at) => texts[at];
/** A report from sources has only its unreadable files among the maps. */
const hasMaps = maps.some(({ status }) => status !== "error");
const isChanged = (item) => item.state in SIGNS;
const atAddress = (list, address) => list.find((each) => each.address === address);

async function inflate(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

maps.forEach((map, at) => Object.assign(map, { address: `map-${at + 1}`, entries: [] }));
for (const entry of entries) {
  [entry.section, entry.group, entry.text, entry.location, entry.below] = entry.said;
  for (const field of ["facts", "figures", "members", "maps", "difference", "pages", "parts"]) entry[field] ??= [];
  entry.kind = entry.address.split("-")[0];
  entry.maps = entry.maps.map((at) => maps[at]);
  for (const map of entry.maps) map.entries.push(entry);
}

const rowsOf = (columns) => columns[0]?.map((_, at) => columns.map((column) => column[at])) ?? [];

const { reachLists, packedShape } = await inflate(packed);
for (const list of reachLists) {
  list.parts = list.parts.map(([at, files]) => ({ list, entry: entries[at], files }));
  for (const part of list.parts) part.entry?.parts.push(part);
}

const paths = new Map(rowsOf(packedShape?.files ?? []).map(([path, , , name]) => [name, texts[path]]));
/** Of the file that has this text as its name. Empty where the report has no matrix. */
const pathOf = (name) => paths.get(name) ?? "";

function readShape() {
  const files = rowsOf(packedShape.files).map(([path, component, external]) => ({
    path: texts[path],
    component: texts[component],
    external,
    includes: [],
  }));
  for (const [from, to, line, change, conditions, marks, inCycle, rules, more] of rowsOf(packedShape.includes)) {
    const [source, target] = [files[from], files[to]];
    source.includes.push({
      source,
      target,
      line,
      change,
      conditions: texts[conditions],
      entries: marks.map((at) => entries[at]),
      inCycle,
      rules: rules.map(textAt),
      more,
    });
  }
  return { files };
}

let wholeShape;
/** Every file with its includes, in both revisions. It is read when it is first needed. */
const shape = () => (wholeShape ??= readShape());

function readBox(side, [line, state, partner, changes, x, y, width, height, coords, ...said]) {
  const [id, name, text, href, title, rule, differences, shape] = said.map(textAt);
  const place = { x, y, width, height, coords, shape, corner: [x, y], drawn: line !== null && width + height > 0 };
  return { side, line, state, partner, changes, id, name, text, href, title, rule, differences, ...place };
}

function readDrawing(columns, side, picture) {
  const boxes = rowsOf(columns.boxes).map((box) => readBox(side, box));
  const strokes = rowsOf(columns.strokes).map(([source, target, state, inferred, changes, kind, route]) => ({
    ends: [boxes[source], boxes[target]],
    state,
    inferred,
    changes,
    kind: texts[kind],
    route,
  }));
  return { side, boxes, strokes, frames: rowsOf(columns.frames).map((frame) => readBox(side, frame)), picture };
}

/** A map's old and new drawing, either of which may be null. Null if the report has neither. */
async function unpack(map) {
  if (!map?.packed) return null;
  const sides = await inflate(map.packed);
  const drawings = sides.map((columns, side) => columns && readDrawing(columns, side, map.pictures[side]));
  drawings.forEach((drawing, side) => {
    for (const box of drawing?.boxes ?? []) box.partner = drawings[1 - side]?.boxes[box.partner] ?? null;
  });
  return drawings;
}
