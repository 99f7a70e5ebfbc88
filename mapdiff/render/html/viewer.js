// The two panes. They share one scale and pan together, each from a starting point of its own.

const READABLE = 0.72, LARGEST = 1.25, MARGIN = 24;
const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const panes = ["old", "new"].map((id) => {
  const section = byId(id), [, svg, message, pins] = section.children;
  return { section, svg, message, pins, world: element(svg, "g"), leaders: element(svg, "g"), drawing: null, middle: [0, 0] };
});
const view = { scale: 1, chosen: [], pointed: null };
const paneSize = () => [panes[0].section.clientWidth, panes[0].section.clientHeight];
const drawnBoxes = (pane) => pane.drawing?.boxes.filter((box) => box.drawn) ?? [];
const withPartners = (boxes) => boxes.flatMap((box) => [box, box?.partner]).filter((box) => box?.drawn);

function bounds(boxes) {
  let [x, y, right, bottom] = boxes.length ? [Infinity, Infinity, -Infinity, -Infinity] : [0, 0, 0, 0];
  for (const box of boxes) {
    [x, y] = [Math.min(x, box.x), Math.min(y, box.y)];
    [right, bottom] = [Math.max(right, box.x + box.width), Math.max(bottom, box.y + box.height)];
  }
  return { x, y, width: right - x, height: bottom - y };
}

function scaleFor({ width, height }) {
  const [across, down] = paneSize();
  return clamp(Math.min((across - 2 * MARGIN) / width, (down - 3 * MARGIN) / height), 0.005, LARGEST);
}

/** A box's place in its pane, in pixels of the screen. */
function onScreen(pane, box) {
  const [x, y] = [box.x, box.y].map((at, axis) => (at - pane.middle[axis]) * view.scale + paneSize()[axis] / 2);
  return { x, y, width: box.width * view.scale, height: box.height * view.scale };
}

const inSight = (pane, box) => centre(onScreen(pane, box)).every((at, axis) => at > 0 && at < paneSize()[axis]);

/** A box that matters but is out of sight gets a button at the edge of its pane, and the changed edge leads there. */
function pin(pane, box, taken) {
  const [across, down] = paneSize(), far = centre(onScreen(pane, box));
  const stroke = view.chosen.find(({ ends }) => ends?.includes(box) && ends.some((end) => end.drawn && inSight(pane, end)));
  const near = stroke && onScreen(pane, stroke.ends.find((end) => end !== box));
  const turn = Math.round((Math.atan2(far[1] - down / 2, far[0] - across / 2) * 4) / Math.PI);
  const button = element(pane.pins, "button", { class: box.state }, `${"→↘↓↙←↖↑↗".at(turn)} ${box.text}`);
  const { offsetWidth: width, offsetHeight: height } = button;
  let [x, y] = border({ x: 0, y: 0, width: across, height: down }, far);
  if (near && Math.abs(y - centre(near)[1]) < 110) y = centre(near)[1] + (far[1] > centre(near)[1] ? 110 : -110);
  [x, y] = [clamp(x - width / 2, 4, across - width - 4), clamp(y - height / 2, 30, down - 2 * height - 4)];
  if (taken.some((other) => Math.abs(other - y) < height)) y += height;
  taken.push(y);
  Object.assign(button.style, { left: `${x}px`, top: `${y}px` });
  button.onclick = () => lookAt(box);
  if (!stroke) return;
  const leader = { ...stroke, route: [], ends: stroke.ends.map((end) => (end === box ? { x, y, width, height } : near)) };
  drawStroke(pane.leaders, leader);
  leader.element.classList.add("chosen");
  stroke.element.classList.add("led");
}

function update() {
  const [across, down] = paneSize();
  const wanted = new Set(withPartners([...view.chosen.filter((item) => !item.ends), view.pointed]));
  panes.forEach((pane, side) => {
    const [x, y] = pane.middle, taken = [];
    pane.world.setAttribute("transform", `translate(${across / 2},${down / 2}) scale(${view.scale}) translate(${-x},${-y})`);
    pane.world.style.setProperty("--unzoom", Math.max(1, 1 / view.scale));
    pane.svg.classList.toggle("pictured", Boolean(pane.drawing?.picture) && byId("picture").checked);
    pane.pins.replaceChildren();
    pane.leaders.replaceChildren();
    pane.world.querySelector(".led")?.classList.remove("led");
    for (const box of wanted) if (box.side === side && !inSight(pane, box)) pin(pane, box, taken);
  });
}

function pan(across, down) {
  for (const pane of panes) pane.middle = [pane.middle[0] + across / view.scale, pane.middle[1] + down / view.scale];
  update();
}

/** The point that stays put is given from the middle of a pane. */
function zoom(factor, x = 0, y = 0) {
  const before = view.scale;
  view.scale = clamp(before * factor, 0.005, 8);
  pan(x * (view.scale / before - 1), y * (view.scale / before - 1));
}

const wholes = () => panes.map((pane) => bounds([...drawnBoxes(pane), ...(pane.drawing?.frames ?? [])]));

function fit() {
  view.scale = Math.min(...wholes().map(scaleFor));
  wholes().forEach((whole, side) => { panes[side].middle = centre(whole); });
  update();
}

function lookAt(box) {
  view.scale = Math.max(view.scale, READABLE);
  for (const each of withPartners([box])) panes[each.side].middle = centre(each);
  update();
}

/** The whole graph if it can be read, else both ends of the change, else the end that is new or gone. */
function showChosen() {
  const boxes = view.chosen.filter((item) => item.drawn);
  fit();
  if (view.scale >= READABLE || !boxes.length) return;
  const sides = [0, 1].map((side) => boxes.filter((box) => box.side === side));
  view.scale = Math.min(1, ...sides.map((side) => scaleFor(bounds(side))).filter((scale) => scale >= READABLE));
  sides.forEach((side, number) => {
    const all = side.length ? side : boxes, together = scaleFor(bounds(all)) >= READABLE;
    const framed = together ? bounds(all) : all.find(isChanged) ?? all[0], whole = wholes()[number];
    // As little empty space beyond the graph's border as keeps the framed part in view.
    panes[number].middle = [["x", "width"], ["y", "height"]].map(([start, length], axis) => {
      const spare = Math.max(0, whole[length] / 2 - (paneSize()[axis] / 2 - 2 * MARGIN) / view.scale);
      return clamp(centre(framed)[axis], centre(whole)[axis] - spare, centre(whole)[axis] + spare);
    });
  });
  update();
}

function account(box) {
  const [old, now] = box.side ? [box.partner, box] : [box, box.partner];
  const where = (side, each) => each && `${side} ${each.id || "area"}${each.line ? ` (line ${each.line})` : " (not in the map)"}`;
  const signed = (number) => (number < 0 ? "" : "+") + number;
  const moved = old?.drawn && now?.drawn
    && (old.x === now.x && old.y === now.y ? "not moved" : `moved ${signed(now.x - old.x)},${signed(now.y - old.y)} px`);
  const state = box.state === "uncompared" ? "not compared with the other side" : box.state;
  const ids = [where("old", old), where("new", now)].filter(Boolean).join(" → ");
  return [box.partner ? `matched by ${box.rule}` : state, ids, moved, now?.differences, box.href, box.title].filter(Boolean).join(" · ");
}

function pointAt(box) {
  for (const each of withPartners([view.pointed])) each.element.classList.remove("pointed");
  view.pointed = box;
  for (const each of withPartners([box])) each.element.classList.add("pointed");
  byId("info").replaceChildren();
  if (box) {
    element(byId("info"), "strong", {}, box.text);
    byId("info").append(` · ${account(box)}`);
  }
  update();
}

/** For the keyboard: through the nodes of the pane that has the focus, in the order of the map. */
function stepNode(step) {
  const pane = panes.find(({ section }) => section === document.activeElement) ?? panes[panes[1].drawing ? 1 : 0];
  const boxes = drawnBoxes(pane), at = boxes.indexOf(view.pointed);
  if (!boxes.length) return;
  pointAt(boxes.at(at < 0 ? Math.min(step, 0) : (at + step) % boxes.length));
  lookAt(view.pointed);
}

function markFound(query) {
  const found = (box) => Boolean(query && box.name) && box.text.toLowerCase().includes(query);
  return panes.flatMap(drawnBoxes).filter((box) => box.element.classList.toggle("found", found(box)));
}

function showDrawings(drawings, chosen) {
  byId("viewer").hidden = false;
  byId("picture-switch").hidden = !drawings.some((drawing) => drawing?.picture);
  byId("to-change").disabled = !chosen.length;
  Object.assign(view, { chosen, pointed: null });
  byId("info").replaceChildren();
  panes.forEach((pane, side) => {
    pane.drawing = drawings[side];
    pane.world.replaceChildren();
    if (pane.drawing) draw(pane.world, pane.drawing, chosen);
    pane.message.textContent = !pane.drawing ? "No such map on this side." : drawnBoxes(pane).length ? "" : "No area to draw.";
  });
  showChosen();
}

for (const { svg } of panes) {
  let last = null, dragged = false;
  const boxAt = (event) => event.target.closest(".node")?.box;
  svg.onpointerdown = (event) => { [last, dragged] = [event, false]; };
  svg.onpointermove = (event) => {
    if (!last || !event.buttons) return;
    const [across, down] = [last.clientX - event.clientX, last.clientY - event.clientY];
    if (!dragged && Math.hypot(across, down) < 4) return;
    svg.setPointerCapture(event.pointerId);
    [last, dragged] = [event, true];
    pan(across, down);
  };
  svg.onpointerup = () => { last = null; };
  svg.onpointerover = (event) => boxAt(event) && pointAt(boxAt(event));
  svg.onclick = (event) => {
    const box = boxAt(event);
    if (dragged) return;
    if (box?.partner?.drawn) {
      panes[1 - box.side].middle = panes[box.side].middle.map((at, axis) => at + centre(box.partner)[axis] - centre(box)[axis]);
    }
    pointAt(box ?? null);
  };
  svg.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { x, y, width, height } = svg.getBoundingClientRect();
    zoom(2 ** (-clamp(event.deltaY, -120, 120) / 300), event.clientX - x - width / 2, event.clientY - y - height / 2);
  }, { passive: false });
}
byId("fit").onclick = fit;
byId("to-change").onclick = showChosen;
byId("zoom-in").onclick = () => zoom(1.3);
byId("zoom-out").onclick = () => zoom(1 / 1.3);
byId("picture").onchange = update;
new ResizeObserver(update).observe(byId("panes"));
