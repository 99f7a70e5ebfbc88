// One side of a map as SVG, in the map's own coordinates. Text only ever goes in as text.

const SIGNS = { added: "+", removed: "-", altered: "~" };
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "13px Helvetica, Arial, sans-serif";

const centre = (box) => [box.x + box.width / 2, box.y + box.height / 2];
const isChanged = (item) => item.state in SIGNS;

function element(parent, tag, attributes = {}, text = "") {
  const made = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

/** A map's old and new drawing, either of which may be null. data.py writes what this reads. */
async function unpack(map, texts) {
  const bytes = Uint8Array.from(atob(map.packed), (letter) => letter.charCodeAt(0));
  const sides = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const box = (side) => ([line, state, partner, cause, x, y, width, height, coords, ...said]) => {
    const [id, name, text, href, title, rule, differences, shape] = said.map((at) => texts[at]);
    const place = { x, y, width, height, coords, shape, drawn: line !== null && width + height > 0 };
    return { side, line, state, partner, cause, id, name, text, href, title, rule, differences, ...place };
  };
  const drawings = sides.map((packed, side) => {
    if (!packed) return null;
    const boxes = packed.boxes.map(box(side));
    const strokes = packed.strokes.map(([source, target, state, inferred, cause, route]) => (
      { ends: [boxes[source], boxes[target]], state, inferred, cause, route }
    ));
    return { boxes, strokes, frames: packed.frames.map(box(side)), picture: map.pictures[side] };
  });
  drawings.forEach((drawing, side) => {
    for (const each of drawing?.boxes ?? []) each.partner = drawings[1 - side]?.boxes[each.partner] ?? null;
  });
  return drawings;
}

function outline(parent, { shape, coords, x, y, width, height }) {
  if (shape === "poly" && coords.length >= 6) return element(parent, "polygon", { points: coords.slice(0, coords.length & ~1).join() });
  return element(parent, "rect", { x, y, width, height, rx: shape === "circle" ? width / 2 : 2 });
}

/** Wrapped where the box has room for more lines, and otherwise shrunk. */
function label(parent, box, text) {
  const wide = ruler.measureText(text).width, room = Math.max(box.width - 6, 1);
  const count = Math.max(1, Math.min(Math.floor((box.height - 8) / 14), Math.ceil(wide / room)));
  const size = Math.min(13, (13 * room * count) / wide / (count > 1 ? 1.08 : 1));
  const letters = [...text], length = Math.ceil(letters.length / count), [x, y] = centre(box);
  for (let line = 0; line < count; line++) {
    const at = { x, y: y + (line - (count - 1) / 2) * (size + 1), "font-size": size };
    element(parent, "text", at, letters.slice(line * length, (line + 1) * length).join(""));
  }
}

/** Where the line from a box's centre towards a point leaves the box. */
function border(box, [toX, toY]) {
  const [x, y] = centre(box);
  const part = Math.min(box.width / 2 / Math.abs(toX - x), box.height / 2 / Math.abs(toY - y), 1) || 0;
  return [x + (toX - x) * part, y + (toY - y) * part];
}

function drawStroke(parent, stroke) {
  const [source, target] = stroke.ends, between = [];
  for (let at = 0; at < stroke.route.length; at += 2) between.push(stroke.route.slice(at, at + 2));
  const start = border(source, between[0] ?? centre(target)), end = border(target, between.at(-1) ?? centre(source));
  const [x, y] = between.findLast(([a, b]) => Math.hypot(end[0] - a, end[1] - b) > 8) ?? start;
  const angle = (Math.atan2(end[1] - y, end[0] - x) * 180) / Math.PI;
  stroke.element = element(parent, "g", { class: `edge ${stroke.state}${stroke.inferred ? " inferred" : ""}` });
  element(stroke.element, "path", { d: `M${[start, ...between, end].join("L")}` });
  element(stroke.element, "path", { class: "head", d: "M-2,0l-8,-3.5v7z", transform: `translate(${end}) rotate(${angle})` });
  return between.length > 2 ? between[between.length >> 1] : [0, 1].map((axis) => (start[axis] + end[axis]) / 2);
}

/** Tells a change by more than colour, and keeps its size at any zoom. */
function badge(parent, state, place, text) {
  const width = Math.max(16, ruler.measureText(text).width + 10);
  const group = element(element(parent, "g", { class: `badge ${state}`, transform: `translate(${place})` }), "g");
  element(group, "rect", { x: -width / 2, y: -8, width, height: 16, rx: 8 });
  element(group, "text", {}, text);
}

function drawPicture(parent, { picture: { png, width, height }, boxes }) {
  const image = { href: `data:image/png;base64,${png}`, width, height }, id = `labels-${boxes[0]?.side}`;
  element(parent, "image", { ...image, class: "backdrop" });
  const windows = element(parent, "clipPath", { id });
  for (const box of boxes) if (box.drawn && !box.name) outline(windows, box);
  element(parent, "image", { ...image, "clip-path": `url(#${id})` });
}

/** `chosen` holds the boxes and the stroke of the change that is being shown. */
function draw(parent, drawing, chosen) {
  if (drawing.picture) drawPicture(parent, drawing);
  const [quiet, loud, nodes, badges] = [0, 1, 2, 3].map(() => element(parent, "g"));
  const crowded = drawing.strokes.filter(isChanged).length > 12;
  for (const frame of drawing.frames) {
    const group = element(quiet, "g", { class: "frame" });
    outline(group, frame);
    label(group, { ...frame, height: 24 }, frame.text);
  }
  for (const stroke of drawing.strokes.filter(({ ends }) => ends.every((box) => box.drawn))) {
    const middle = drawStroke(chosen.includes(stroke) ? loud : quiet, stroke);
    if (isChanged(stroke)) stroke.element.classList.add(chosen.includes(stroke) ? "chosen" : crowded ? "aside" : "alone");
    if (isChanged(stroke) && !stroke.ends.some((box) => box.state === stroke.state)) {
      badge(badges, stroke.state, middle, SIGNS[stroke.state] + (chosen.includes(stroke) ? ` ${stroke.state}` : ""));
    }
  }
  for (const box of drawing.boxes.filter(({ drawn }) => drawn)) {
    box.element = element(nodes, "g", { class: `node ${box.state}${box.name ? "" : " unnamed"}` });
    box.element.classList.toggle("chosen", chosen.includes(box));
    box.element.box = box;
    outline(box.element, box);
    label(box.element, box, box.name || (chosen.includes(box) && box.width > 100 ? box.text : "?"));
    if (isChanged(box) && chosen.includes(box)) {
      badge(badges, box.state, [centre(box)[0], box.y + box.height + 7], `${SIGNS[box.state]} ${box.state}`);
    } else if (isChanged(box)) {
      badge(badges, box.state, [box.x, box.y], SIGNS[box.state]);
    }
  }
}
