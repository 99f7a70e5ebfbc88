// Putting a map into the two panes, and telling about the node that is pointed at.

let pointed = null;

function account(box) {
  const [old, now] = box.side ? [box.partner, box] : [box, box.partner];
  const where = (side, each) =>
    each && `${side} ${each.id || "area"}${each.line ? ` (line ${each.line})` : " (not in the map)"}`;
  const move = old?.drawn && now?.drawn && now.corner.map((at, axis) => at - old.corner[axis]);
  const moved = move && (move.some(Boolean) ? `moved ${move.map((by) => (by < 0 ? "" : "+") + by)} px` : "not moved");
  const state = { uncompared: "not compared with the other side", capped: whyCapped(box.side) }[box.state] ?? box.state;
  const ids = [where("old", old), where("new", now)].filter(Boolean).join(" → ");
  const away = box.partner?.drawn && wayTo(box.partner);
  const partner = away && `partner out of sight ${away} (click to bring it)`;
  return dotted([
    box.partner ? `matched by ${box.rule}` : state,
    partner,
    ids,
    moved,
    now?.differences,
    box.title,
    box.href,
  ]);
}

function pointAt(box) {
  for (const each of withPartners([pointed])) each.element.classList.remove("pointed");
  pointed = box;
  for (const each of withPartners([box])) each.element.classList.add("pointed");
  const info = emptied("info");
  if (!box) return;
  element(info, "strong", {}, box.text);
  info.append(` · ${account(box)}`);
}

function goTo(box) {
  lookAt(box);
  pointAt(box);
}

/** For the keyboard: through the nodes of the pane that has the focus, in the order of the map. */
function stepNode(step) {
  const focused = panes.find(({ section }) => section.contains(document.activeElement));
  const boxes = drawnBoxes(focused ?? panes[panes[1].drawing ? 1 : 0]);
  const at = boxes.indexOf(pointed);
  if (boxes.length) goTo(boxes.at(at < 0 ? Math.min(step, 0) : (at + step) % boxes.length));
}

function addPin(box) {
  box.pin = element(panes[box.side].pins, "button", { class: box.state, hidden: "" });
  element(box.pin, "i", { "aria-hidden": "true" });
  box.pin.append(box.text);
  box.pin.onclick = () => goTo(box);
}

/** Names what came or went but has no area to be marked at. */
function addUnplaced({ side, state, text }) {
  const label = element(panes[side].pins, "span", { class: state });
  element(label, "b", {}, SIGNS[state]).after(` ${text}, which has no area in the map`);
}

function showPictures() {
  for (const { svg, drawing } of panes) {
    svg.classList.toggle("pictured", Boolean(drawing?.picture?.png) && byId("picture").checked);
  }
  byId("picture-switch").hidden = !panes.some(({ drawing }) => drawing?.picture?.png);
  const lacks = panes.map(({ drawing }) => drawing?.picture?.lacking);
  const named =
    lacks[0] === lacks[1]
      ? [["", lacks[0]]]
      : [
          ["old ", lacks[0]],
          ["new ", lacks[1]],
        ];
  byId("no-picture").textContent = named
    .filter(([, why]) => why)
    .map(([side, why]) => `The ${side}picture ${why}.`)
    .join(" ");
}

/** Lists only what the map holds. */
function showLegend(drawings) {
  const [boxes, strokes] = ["boxes", "strokes"].map((part) => drawings.flatMap((drawing) => drawing?.[part] ?? []));
  const legend = emptied("legend");
  const addArrow = (word, kind, classes) => {
    const item = element(legend, "li");
    drawArrow(
      element(item, "svg"),
      [
        [0, 7],
        [26, 7],
      ],
      kind,
      classes,
    );
    item.append(word);
  };
  for (const state of Object.keys(SIGNS).filter((each) => [...boxes, ...strokes].some((item) => item.state === each))) {
    element(element(legend, "li", { class: state }), "b", {}, SIGNS[state]).after(state);
  }
  for (const kind of new Set(strokes.map((stroke) => stroke.kind))) if (kind) addArrow(kind, kind);
  if (strokes.some((stroke) => stroke.inferred)) addArrow("inferred", "", "inferred");
  if ([...boxes, ...strokes].some(({ state }) => state === "capped"))
    addArrow("no edit: likely Doxygen's node limit", "", "capped");
  if (boxes.some((box) => box.drawn && !box.name)) element(legend, "li", {}, "? unnamed");
}

function fillPane(pane, drawing) {
  pane.drawing = drawing;
  pane.world.replaceChildren();
  pane.pins.replaceChildren();
  pane.section.classList.toggle("empty", !drawnBoxes(pane).length && !drawing?.picture?.png);
  pane.message.textContent = !drawing
    ? "No such map on this side."
    : !pane.section.matches(".empty")
      ? ""
      : "The map has no areas on this side.";
  if (!drawing) return;
  draw(pane.world, drawing, view.marks);
  pane.world.querySelector("image")?.addEventListener("error", () => {
    drawing.picture = { lacking: "is damaged" };
    showPictures();
  });
}

function showDrawings(drawings, marks) {
  pointAt(null);
  view.marks = marks;
  marks.boxes.forEach(makeRoom);
  panes.forEach((pane, side) => fillPane(pane, drawings[side]));
  marks.boxes.forEach(addPin);
  marks.unplaced?.forEach(addUnplaced);
  byId("to-change").disabled = !marks.boxes.length;
  showPictures();
  showLegend(drawings);
  showMarks();
}

byId("fit").onclick = fit;
byId("to-change").onclick = showMarks;
byId("zoom-in").onclick = () => zoom(1.3);
byId("zoom-out").onclick = () => zoom(1 / 1.3);
byId("picture").onchange = showPictures;
