// One side of a map as SVG, in the map's own coordinates.

/** The head of each kind of edge, pointing right. The kinds are those of diagram.py. */
const HEADS = {
  include: "M-2,0l-8,-3.5v7z",
  base: "M-1,0l-11,-6v12z",
  member: "M-1,0l-7,-4.5l-7,4.5l7,4.5z",
  call: "M-10,-5L-1,0L-10,5",
  instance: "M-1,0a4,4 0 0 0 -8,0a4,4 0 0 0 8,0",
};
/** With more changed edges than this, those of other changes are drawn thin. */
const CROWD = 12;

const whyCapped = (side) => `no edit: likely ${side ? "let in" : "pushed out"} by Doxygen's limit on nodes or depth`;

function drawOutline(parent, { shape, coords, x, y, width, height }) {
  if (shape === "poly" && coords.length >= 6) {
    return element(parent, "polygon", { points: coords.slice(0, coords.length & ~1).join() });
  }
  return element(parent, "rect", { x, y, width, height, rx: shape === "circle" ? width / 2 : 2 });
}

/** Where the line from a box's centre towards a point leaves the box. */
function border(box, [toX, toY]) {
  const [x, y] = centre(box);
  const part = Math.min(box.width / 2 / Math.abs(toX - x), box.height / 2 / Math.abs(toY - y), 1) || 0;
  return [x + (toX - x) * part, y + (toY - y) * part];
}

function pointsOf({ ends: [source, target], route }) {
  const between = [];
  for (let at = 0; at < route.length; at += 2) between.push(route.slice(at, at + 2));
  return [border(source, between[0] ?? centre(target)), ...between, border(target, between.at(-1) ?? centre(source))];
}

function drawArrow(parent, points, kind, classes = "") {
  const end = points.at(-1);
  const [x, y] = points.findLast(([a, b]) => Math.hypot(end[0] - a, end[1] - b) > 8) ?? points[0];
  const angle = (Math.atan2(end[1] - y, end[0] - x) * 180) / Math.PI;
  const group = element(parent, "g", { class: `edge ${classes}`, "data-kind": kind });
  element(group, "path", { d: `M${points.join("L")}` });
  element(group, "path", {
    class: "head",
    d: HEADS[kind] ?? HEADS.include,
    transform: `translate(${end}) rotate(${angle})`,
  });
  return group;
}

/** Tells a change by more than colour, and keeps its size at any zoom. */
function drawBadge(parent, state, place, word = "") {
  const text = `${SIGNS[state]} ${word}`.trim();
  const width = Math.max(16, textWidth(text) + 10);
  const group = element(element(parent, "g", { class: `badge ${state}`, transform: `translate(${place})` }), "g");
  element(group, "rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 });
  element(group, "text", {}, text);
}

function drawStroke(layers, stroke, { chosen, crowded }) {
  const points = pointsOf(stroke);
  const weight = chosen ? "chosen" : isChanged(stroke) && !crowded && "alone";
  const classes = [stroke.state, weight, stroke.inferred && "inferred", stroke.route.length && "routed"];
  const group = drawArrow(
    isChanged(stroke) ? layers.changedEdges : layers.edges,
    points,
    stroke.kind,
    classes.filter(Boolean).join(" "),
  );
  element(
    group,
    "title",
    {},
    dotted([
      stroke.ends.map((box) => box.text).join(" → "),
      stroke.kind,
      stroke.state === "capped" && whyCapped(stroke.ends[0].side),
    ]),
  );
  if (!isChanged(stroke) || stroke.ends.some((box) => box.state === stroke.state)) return;
  const middle =
    points.length > 4 ? points[points.length >> 1] : [0, 1].map((axis) => (points[0][axis] + points.at(-1)[axis]) / 2);
  drawBadge(layers.badges, stroke.state, middle, chosen ? stroke.kind || stroke.state : "");
}

/** Under the box, or over it where the change's edge comes from below, so that the edge's head shows. */
function besideBox(box, stroke) {
  const fromBelow = stroke?.ends.some((end) => end.y > box.y + box.height);
  return [centre(box)[0], fromBelow ? box.y - 8 : box.y + box.height + 8];
}

function drawLimitTag(parent, box) {
  const place = [centre(box)[0], box.y + box.height + 5];
  const group = element(parent, "g", { class: "badge limit", transform: `translate(${place})` });
  element(group, "rect", { x: -33, y: -7, width: 66, height: 14, rx: 7 });
  element(group, "text", {}, "node limit");
}

function drawBox(layers, box, marks) {
  const chosen = marks.boxes.includes(box);
  const classes = ["node", box.state, !box.name && "unnamed", chosen && "chosen"].filter(Boolean).join(" ");
  box.element = element(chosen ? layers.chosen : layers.nodes, "g", { class: classes });
  box.element.box = box;
  drawOutline(box.element, box);
  drawLabel(box.element, box, box.name || (chosen && textWidth(box.text) < box.width ? box.text : "?"));
  if (box.state === "capped") drawLimitTag(layers.badges, box);
  if (!isChanged(box)) return;
  if (chosen) drawBadge(layers.chosen, box.state, besideBox(box, marks.stroke), box.state);
  else drawBadge(layers.badges, box.state, [box.x, box.y]);
}

const imageOf = ({ png, width, height }) => ({ href: `data:image/png;base64,${png}`, width, height });

/**
 * The whole picture lies under the marks, and a second copy shows in full through each unnamed box. It stays as it
 * is where some nodes have no area, since only the picture shows those.
 */
function drawPicture(parent, { picture, boxes, strokes, side }) {
  const isPartial = boxes.some((box) => !box.drawn);
  const redrawn = strokes.length && strokes.every(({ route }) => route.length);
  element(parent, "image", {
    ...imageOf(picture),
    class: isPartial ? "plain" : redrawn ? "backdrop faint" : "backdrop",
  });
  const windows = element(parent, "clipPath", { id: `labels-${side}` });
  for (const box of boxes) if (box.drawn && !box.name) drawOutline(windows, box);
  element(parent, "image", { ...imageOf(picture), "clip-path": `url(#labels-${side})` });
}

/** The ends of the chosen change are in the top layer, so that nothing covers them. */
function draw(parent, drawing, marks) {
  if (drawing.picture?.png) drawPicture(parent, drawing);
  const layers = Object.fromEntries(
    ["edges", "changedEdges", "nodes", "badges", "chosen"].map((name) => [name, element(parent, "g")]),
  );
  for (const frame of drawing.frames) {
    const group = element(layers.edges, "g", { class: "frame" });
    drawOutline(group, frame);
    drawLabel(group, { ...frame, height: 24 }, frame.text);
  }
  const crowded = drawing.strokes.filter(isChanged).length > CROWD;
  for (const stroke of drawing.strokes.filter(({ ends }) => ends.every((box) => box.drawn))) {
    drawStroke(layers, stroke, { chosen: stroke === marks.stroke, crowded });
  }
  for (const box of drawing.boxes.filter(({ drawn }) => drawn)) drawBox(layers, box, marks);
}
