// The report's data, as data.py writes it. An entry is a violation, a cycle or a change: one row of the list.

const { single, opensOnSummary, entries, maps, texts } = JSON.parse(byId("data").textContent);
const textAt = (at) => texts[at];
const isChanged = (item) => item.state in SIGNS;

maps.forEach((map, at) => Object.assign(map, { address: `map-${at + 1}`, entries: [] }));
for (const entry of entries) {
  entry.maps = entry.maps.map((at) => maps[at]);
  for (const map of entry.maps) map.entries.push(entry);
}

const rowsOf = (columns) => columns[0]?.map((_, at) => columns.map((column) => column[at])) ?? [];

function readBox(side, [line, state, partner, changes, x, y, width, height, coords, ...said]) {
  const [id, name, text, href, title, rule, differences, shape] = said.map(textAt);
  const place = { x, y, width, height, coords, shape, corner: [x, y], drawn: line !== null && width + height > 0 };
  return { side, line, state, partner, changes, id, name, text, href, title, rule, differences, ...place };
}

function readDrawing(packed, side, picture) {
  const boxes = rowsOf(packed.boxes).map((box) => readBox(side, box));
  const strokes = rowsOf(packed.strokes).map(([source, target, state, inferred, changes, kind, route]) => ({
    ends: [boxes[source], boxes[target]],
    state,
    inferred,
    changes,
    kind: texts[kind],
    route,
  }));
  return { side, boxes, strokes, frames: rowsOf(packed.frames).map((frame) => readBox(side, frame)), picture };
}

/** A map's old and new drawing, either of which may be null. Null if the report has neither. */
async function unpack(map) {
  if (!map?.packed) return null;
  const bytes = Uint8Array.from(atob(map.packed), (letter) => letter.charCodeAt(0));
  const sides = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const drawings = sides.map((packed, side) => packed && readDrawing(packed, side, map.pictures[side]));
  drawings.forEach((drawing, side) => {
    for (const box of drawing?.boxes ?? []) box.partner = drawings[1 - side]?.boxes[box.partner] ?? null;
  });
  return drawings;
}
