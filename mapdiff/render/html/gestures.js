// The mouse and fingers on a pane: point, click, drag, scroll and pinch.

/** A press that moves less than this many pixels is a click. */
const SLACK = 4;
const boxAt = (event) => event.target.closest(".node")?.box ?? null;
const distance = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);
const mean = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

function fromMiddle(svg, event) {
  const [x, y] = centre(svg.getBoundingClientRect());
  return [event.clientX - x, event.clientY - y];
}

/** Keeps the graph under the pointers, given where they were and where they are. */
function follow(before, after) {
  const [from, to] = [before, after].map(mean);
  if (before.length === 2) zoom((distance(...after) || 1) / (distance(...before) || 1), ...from);
  pan(from[0] - to[0], from[1] - to[1]);
}

function bringPartner(box) {
  panes[1 - box.side].middle = panes[box.side].middle.map(
    (at, axis) => at + centre(box.partner)[axis] - centre(box)[axis],
  );
  pan(0, 0);
}

for (const { svg } of panes) {
  const pressed = new Map();
  let dragged = false;
  svg.onpointerdown = (event) => {
    if (event.isPrimary) pressed.clear();
    pressed.set(event.pointerId, fromMiddle(svg, event));
    dragged = pressed.size > 1;
  };
  svg.onpointermove = (event) => {
    if (!pressed.has(event.pointerId) || !event.buttons) return;
    const before = [...pressed.values()];
    const now = fromMiddle(svg, event);
    dragged ||= distance(pressed.get(event.pointerId), now) >= SLACK;
    if (!dragged) return;
    svg.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, now);
    follow(before, [...pressed.values()]);
  };
  svg.onpointerup = svg.onpointercancel = (event) => {
    pressed.delete(event.pointerId);
  };
  svg.onpointerover = (event) => {
    if (boxAt(event)) pointAt(boxAt(event));
  };
  svg.onclick = (event) => {
    if (dragged) return;
    if (boxAt(event)?.partner?.drawn) bringPartner(boxAt(event));
    pointAt(boxAt(event));
  };
  svg.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoom(2 ** (-clamp(event.deltaY, -120, 120) / 300), ...fromMiddle(svg, event));
    },
    { passive: false },
  );
}
