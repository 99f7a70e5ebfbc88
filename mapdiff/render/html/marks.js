// Which edge and which boxes of a map stand for a change.

const NO_MARKS = { stroke: null, boxes: [] };
const withPartners = (boxes) => [...new Set(boxes.flatMap((box) => [box, box?.partner]))].filter((box) => box?.drawn);

/** The item with the highest score. Of equals, the first. */
const highest = (items, score) => items.reduce((best, each) => (score(each) > score(best) ? each : best), items[0]);

/** A change also owns the edges and boxes that it brought, so its own are told by their names and by its line. */
function marksOf(entry, map, drawings) {
  const sides = (entry.state === "removed" ? drawings : drawings.toReversed()).filter(Boolean);
  const boxes = sides.flatMap((side) => side.boxes).filter((box) => box.drawn);
  const strokes = sides.flatMap((side) => side.strokes).filter(({ ends }) => ends.every((box) => box.drawn));
  const [source, target] = entry.ends.map(textAt);
  const isOwned = (item) => item.changes.includes(entry.index);
  const isPlaced = (box) => map === entry.maps[0] && box.line === entry.line && box.state === entry.state;
  const isTarget = (box) => Boolean(target) && box.text === target;

  const stroke = highest(
    strokes.filter((each) => isOwned(each) && each.state !== "capped"),
    ({ ends: [from, to] }) =>
      4 * (from.text === source) +
      4 * isTarget(to) +
      2 * (isPlaced(from) || isPlaced(to)) +
      !(isChanged(from) && isChanged(to)),
  );
  const own = boxes.filter((box) => isOwned(box) || isPlaced(box) || (box.name && isTarget(box)));
  const box = highest(own, (each) => 4 * isTarget(each) + 2 * isPlaced(each) + isOwned(each));
  const isDependency = source && entry.state !== "altered";
  if (stroke && (isDependency || !box)) return { stroke, boxes: withPartners(stroke.ends) };
  return { stroke: null, boxes: withPartners([box, source && boxes.find((each) => each.text === source)]) };
}

/** The new or lost ends of these changes that no box stands for, on a side whose map is known to leave nodes out. */
function unplacedIn(drawings, changes) {
  const ends = changes.map(({ state, ends: [source, target] }) => ({
    state,
    side: state === "added" ? 1 : 0,
    text: texts[source] && ["added", "removed"].includes(state) && texts[target],
  }));
  return ends.filter(({ side, text }) => {
    const boxes = drawings[side]?.boxes ?? [];
    return text && boxes.some((box) => !box.drawn) && !boxes.some((box) => box.drawn && box.text === text);
  });
}

/** Something altered, such as a signature, can leave its box as it was. The mark then comes from the change alone. */
function markAltered({ boxes }) {
  for (const box of boxes) if (box.side && box.state === "matched") box.state = "altered";
}

/** A map can follow from a change without holding it, as a directory graph follows from an include. */
function showsWholeChange(entry, { stroke, boxes }) {
  const named = entry.ends.map(textAt).every((text) => !text || boxes.some((box) => box.text === text));
  return named && [stroke, ...boxes].some((item) => item?.state === entry.state);
}
