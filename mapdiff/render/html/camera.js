// What the two panes look at. They share one scale and pan together, each from a starting point of its own.

/** At this scale the smallest font comes to 9 px. */
const READABLE = 0.82;
const LARGEST = 1.25;
const MARGIN = 20;

const panes = ["old", "new"].map((id) => {
  const section = byId(id);
  const [pins, svg, message] = [".pins", "svg", "p"].map((part) => section.querySelector(part));
  return { section, pins, svg, message, world: element(svg, "g"), drawing: null, middle: [0, 0] };
});
/** `moved` is set once the reader has left the opening view. */
const view = { scale: 1, marks: NO_MARKS, moved: false };
const sizeOf = ({ svg }) => [svg.clientWidth, svg.clientHeight];
const drawnBoxes = (pane) => pane.drawing?.boxes.filter((box) => box.drawn) ?? [];
const markedBoxes = (pane) => view.marks.boxes.filter((box) => panes[box.side] === pane);

/** Before Doxygen 1.8.15 a map has no area for the root or an external header, so its picture is larger than its boxes. */
function wholeOf(pane) {
  const picture = pane.svg.matches(".pictured:has(.plain)") ? [{ x: 0, y: 0, ...pane.drawing.picture }] : [];
  return bounds([...drawnBoxes(pane), ...(pane.drawing?.frames ?? []), ...picture]);
}

function bounds(boxes) {
  let [x, y, right, bottom] = boxes.length ? [Infinity, Infinity, -Infinity, -Infinity] : [0, 0, 0, 0];
  for (const box of boxes) {
    [x, y] = [Math.min(x, box.x), Math.min(y, box.y)];
    [right, bottom] = [Math.max(right, box.x + box.width), Math.max(bottom, box.y + box.height)];
  }
  return { x, y, width: right - x, height: bottom - y };
}

function scaleFor(pane, { width, height }) {
  const [across, down] = sizeOf(pane);
  return clamp(Math.min((across - MARGIN) / (width || 1), (down - 2 * MARGIN) / (height || 1)), 0.005, LARGEST);
}

/** An arrow from the middle of its pane towards a box that is not wholly in sight. Otherwise empty. */
function wayTo(box) {
  const pane = panes[box.side];
  const size = sizeOf(pane);
  const [x, y] = centre(box).map((at, axis) => (at - pane.middle[axis]) * view.scale);
  const spare = [box.width, box.height].map((length, axis) => Math.abs(size[axis] - length * view.scale) / 2 + 1);
  return Math.abs(x) <= spare[0] && Math.abs(y) <= spare[1]
    ? ""
    : "→↘↓↙←↖↑↗".at(Math.round((Math.atan2(y, x) * 4) / Math.PI));
}

/** A pin is a button above the pane for an end of the change. Once shown it stays, and so keeps the focus. */
function updatePins() {
  for (const box of view.marks.boxes) {
    const way = wayTo(box);
    box.pin.firstChild.textContent = way || "•";
    if (way) box.pin.hidden = false;
  }
}

function updateView() {
  updatePins();
  for (const pane of panes) {
    const [across, down] = sizeOf(pane);
    const [x, y] = pane.middle;
    pane.world.setAttribute(
      "transform",
      `translate(${across / 2},${down / 2}) scale(${view.scale}) translate(${-x},${-y})`,
    );
    pane.world.style.setProperty("--unzoom", Math.max(1, 1 / view.scale));
  }
}

function pan(across, down) {
  for (const pane of panes) pane.middle = [pane.middle[0] + across / view.scale, pane.middle[1] + down / view.scale];
  view.moved = true;
  updateView();
}

/** The point that stays put is given from the middle of a pane. */
function zoom(factor, x = 0, y = 0) {
  const before = view.scale;
  view.scale = clamp(before * factor, 0.005, 8);
  pan(x * (view.scale / before - 1), y * (view.scale / before - 1));
}

const scaleForAll = () =>
  Math.min(LARGEST, ...panes.filter((pane) => wholeOf(pane).width).map((pane) => scaleFor(pane, wholeOf(pane))));

function fit() {
  view.scale = scaleForAll();
  for (const pane of panes) pane.middle = centre(wholeOf(pane));
  pan(0, 0);
}

function lookAt(box) {
  view.scale = Math.max(view.scale, READABLE);
  for (const each of withPartners([box])) panes[each.side].middle = centre(each);
  pan(0, 0);
}

/** Centres a part of the graph, but shows as little empty space beyond the graph's border as it can. */
function aim(pane, part) {
  const whole = wholeOf(pane);
  pane.middle = ["width", "height"].map((length, axis) => {
    const spare = Math.max(0, whole[length] / 2 - (sizeOf(pane)[axis] / 2 - MARGIN) / view.scale);
    return clamp(centre(part)[axis], centre(whole)[axis] - spare, centre(whole)[axis] + spare);
  });
}

const fitsIn = (pane, boxes) => scaleFor(pane, bounds(boxes)) >= READABLE;

/** Whether the pane with the change can show both of its ends at a size that can be read. */
function endsFitTogether() {
  const pane = panes[view.marks.boxes[0].side];
  return fitsIn(pane, markedBoxes(pane));
}

/** The whole graph if it can be read, else both ends of the change, else the end that is new or gone. */
function showMarks() {
  const all = scaleForAll();
  const whole = all >= READABLE || !view.marks.boxes.length;
  const scales = panes.map((pane) => scaleFor(pane, bounds(markedBoxes(pane))));
  view.scale = whole ? all : Math.min(1, ...scales.filter((scale) => scale >= READABLE));
  for (const pane of panes) {
    const boxes = markedBoxes(pane).length ? markedBoxes(pane) : view.marks.boxes;
    aim(pane, whole ? wholeOf(pane) : fitsIn(pane, boxes) ? bounds(boxes) : (boxes.find(isChanged) ?? boxes[0]));
  }
  view.moved = false;
  updateView();
}

const resizing = new ResizeObserver(() => byId("viewer").hidden || (view.moved ? updateView() : showMarks()));
for (const { svg } of panes) resizing.observe(svg.parentNode);
