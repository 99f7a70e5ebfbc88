// The matrix of which folders or components include which. It is a table, and one stop for the Tab key.

/** With more columns than this the cells are too small for their counts. */
const MOST_ROOMY_COLUMNS = 40;
/** The most that HTML allows. */
const WIDEST_SPAN = 1000;
/** `place` is the column that the reader last moved to, or -1 for the names of the rows. */
const matrix = { root: null, rows: [], columns: [], cells: [], place: -1 };
const CELL_SIGNS = { ...SIGNS, altered: "±", kept: "" };
const depthOf = (group) => (group.parent.parent ? depthOf(group.parent) + 1 : 0);
const brief = (count) => (count < 1000 ? `${count}` : `${Math.round(count / 1000)}k`);

function drawColumnHeads(table) {
  const line = element(element(table, "thead"), "tr");
  element(line, "td", {}, "A row includes a column");
  const byName = Map.groupBy(matrix.columns, (group) => group.name);
  for (const group of matrix.columns) {
    const longer = group.parent.kind === "folder" ? group.parent.name + group.name : fullName(group);
    group.columnHead = element(line, "th", { scope: "col", title: fullName(group) });
    element(group.columnHead, "span", {}, byName.get(group.name).length > 1 ? longer : group.name);
  }
}

function drawRowHead(line, group) {
  const size = group.kind !== "file" && plural(group.files.length, "file");
  const names = group.kind === "bundle" ? group.parts.map(({ name }) => name).join(", ") : fullName(group);
  const head = element(line, "th", { scope: "row", tabindex: -1, title: dotted([names, size]) });
  element(head, "span", {}, group.name).style.marginLeft = `${10 * depthOf(group)}px`;
  if (size) head.ariaExpanded = group.open;
  group.rowHead = Object.assign(head, { group, place: -1 });
}

/** A cell with changes gives those in place of its count. */
function drawCell(line, cell, most) {
  const facts = factsOf(cell);
  const { count, added, removed, whole, cycle, broken, other, fails } = facts;
  const said = `${cellTitle(cell)}: ${inWords(facts)}`;
  const state = added && removed ? "altered" : added ? "added" : removed ? "removed" : "kept";
  const classes = [state, whole && "whole", cycle && "in-cycle", cell.row === cell.column && "self"];
  const box = element(line, "td", { class: classes.filter(Boolean).join(" "), tabindex: -1, title: said });
  box.ariaLabel = said;
  box.style.setProperty("--share", Math.min(1, Math.log(1 + count) / Math.log(1 + most)));
  element(box, "span", { "data-sign": CELL_SIGNS[state] }, brief(added + removed || count));
  if (broken || other) element(box, "b", { class: fails ? "violation" : broken ? "warning" : "other" }, "!");
  return Object.assign(box, { cell });
}

/** A run of empty cells is one element, so the work follows the includes and not the square of the rows. */
function drawRow(body, group, cells, places, most) {
  const line = element(body, "tr", { class: group.open ? "open" : "" });
  const taken = new Map(cells.map((cell) => [places.get(cell.column), cell]));
  if (places.has(group) && !taken.has(places.get(group))) taken.set(places.get(group), null);
  drawRowHead(line, group);
  let next = 0;
  for (const place of [...[...taken.keys()].sort((one, other) => one - other), places.size]) {
    for (; next < place; next += WIDEST_SPAN) element(line, "td", { colspan: Math.min(place - next, WIDEST_SPAN) });
    if (taken.get(place)) drawCell(line, taken.get(place), most).place = place;
    else if (taken.has(place)) element(line, "td", { class: "self" });
    next = place + 1;
  }
}

function drawAsText() {
  const list = emptied("matrix-text");
  if (!list.parentNode.open) return;
  for (const [row, cells] of Map.groupBy(matrix.cells, (cell) => cell.row)) {
    const parts = cells.map(
      (cell) => `${cell.column === row ? "itself" : fullName(cell.column)} (${inWords(factsOf(cell))})`,
    );
    element(list, "li", {}, `${fullName(row)} includes ${parts.join("; ")}`);
  }
}

/** What nothing includes needs no column, and an external header needs no row. */
function drawMatrix() {
  const closed = rowsIn(matrix.root).filter((group) => !group.open);
  matrix.cells = cellsAmong(closed);
  const included = new Set(matrix.cells.map((cell) => cell.column));
  matrix.columns = closed.filter((group) => included.has(group));
  matrix.rows = rowsIn(matrix.root).filter((group) => group.parent.kind !== "external");

  const table = element(emptied("matrix"), "table", { role: "grid", "aria-labelledby": "shape-title" });
  const count = matrix.columns.length;
  table.className = count > MOST_ROOMY_COLUMNS ? "dense" : 2 * count > MOST_ROOMY_COLUMNS ? "" : "wide";
  table.style.setProperty("--columns", count);
  drawColumnHeads(table);
  const body = element(table, "tbody");
  const places = new Map(matrix.columns.map((group, at) => [group, at]));
  const byRow = Map.groupBy(matrix.cells, (cell) => cell.row);
  const most = matrix.cells.reduce((most, { includes }) => Math.max(most, includes.length), 10);
  for (const group of matrix.rows) drawRow(body, group, byRow.get(group) ?? [], places, most);
  matrix.rows[0].rowHead.tabIndex = 0;
  for (const key of byId("matrix-legend").children) key.hidden = !table.querySelector(key.dataset.shows);
  drawAsText();
  markFoundRows();
}

const foundFiles = () => (byId("shape") && query() ? shape().files.filter(({ path }) => isHit(path)) : []);

function markFoundRows() {
  const found = new Set(foundFiles());
  for (const { rowHead, open, files, kind } of matrix.rows) {
    rowHead.classList.toggle("found", (!open || kind === "external") && files.some((file) => found.has(file)));
  }
}

function focusInMatrix(box, place = box.place) {
  matrix.place = place;
  byId("matrix").querySelector("[tabindex='0']").tabIndex = -1;
  box.tabIndex = 0;
  box.focus({ preventScroll: true });
  box.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Opens or closes a group, or lists the includes of a cell or a file. */
function choose(box) {
  const { group, cell } = box;
  if (group && group.kind !== "file") {
    if (group.open) group.open = false;
    else openGroup(group);
    drawMatrix();
    return focusInMatrix(group.rowHead);
  }
  byId("matrix").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  box.ariaSelected = true;
  if (cell) showCell(cell);
  else showFile(group.files[0]);
  if (narrow.matches) byId("cell").scrollIntoView({ block: "nearest" });
  focusInMatrix(box);
}

/** Opens the folders down to a file, and lists its includes. */
function revealFile(file) {
  let group = matrix.root;
  while (group.kind !== "file" && group.kind !== "external") {
    if (!group.open) openGroup(group);
    group = group.parts.find(({ files }) => files.includes(file));
  }
  drawMatrix();
  showFile(file);
  focusInMatrix(group.rowHead);
}

const stopsIn = (line) => [...(line?.querySelectorAll("[tabindex]") ?? [])];
/** Up and down keep to one column, also past rows that have no cell near it. */
function nearestIn(line) {
  const [head, ...boxes] = stopsIn(line);
  return (matrix.place >= 0 && highest(boxes, ({ place }) => -Math.abs(place - matrix.place))) || head;
}

/** Empty cells are passed over. */
const MATRIX_STEPS = {
  ArrowLeft: (box) => stopsIn(box.parentNode).findLast(({ place }) => place < box.place),
  ArrowRight: (box) => stopsIn(box.parentNode).find(({ place }) => place > box.place),
  ArrowUp: (box) => nearestIn(box.parentNode.previousSibling),
  ArrowDown: (box) => nearestIn(box.parentNode.nextSibling),
  Home: (box) => stopsIn(box.parentNode)[0],
  End: (box) => stopsIn(box.parentNode).at(-1),
};

function stepInMatrix(box, key) {
  const next = MATRIX_STEPS[key](box) ?? box;
  focusInMatrix(next, next.parentNode === box.parentNode ? next.place : matrix.place);
}

/** Marks the row and the column of a cell. */
function traceCell({ target }) {
  const cell = target.closest("td")?.cell;
  for (const head of byId("matrix").querySelectorAll(".traced")) head.classList.remove("traced");
  for (const head of cell ? [cell.row.rowHead, cell.column.columnHead] : []) head.classList.add("traced");
}

function groupBy(byComponent) {
  matrix.root = treeOf(shape().files, { byComponent });
  byId("by-component").ariaPressed = byComponent;
  byId("by-folder").ariaPressed = !byComponent;
  emptied("cell");
  drawMatrix();
}

/** Draws it when the summary is first shown. */
function showMatrix() {
  if (matrix.root || !byId("shape")) return;
  const hasComponents = shape().files.some(({ component }) => component);
  byId("by-component").hidden = byId("by-folder").hidden = !hasComponents;
  byId("by-component").onclick = () => groupBy(true);
  byId("by-folder").onclick = () => groupBy(false);
  byId("matrix").onclick = ({ target }) => {
    const box = target.closest("table [tabindex]");
    if (box) choose(box);
  };
  byId("matrix").onpointerover = traceCell;
  byId("matrix").addEventListener("focusin", traceCell);
  byId("matrix-text").parentNode.ontoggle = drawAsText;
  groupBy(hasComponents);
}
