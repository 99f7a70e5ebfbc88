// The matrix of which folders or components include which. It is a table, and one stop for the Tab key.

/** With more columns than this the cells are too small for their counts. */
const MOST_ROOMY_COLUMNS = 40;
/** The most that HTML allows. */
const WIDEST_SPAN = 1000;
/** So many characters of a name fit the narrowest head of a row or column. */
const HEAD_LETTERS = 14;
/**
 * `place` is the column that the reader last moved to, or -1 for the names of the rows. `chosen` holds the keys of
 * the row and the column whose includes are listed, and `layout` the address of what is drawn, less that choice.
 */
const matrix = {
  root: null,
  byComponent: false,
  rows: [],
  columns: [],
  cells: [],
  place: -1,
  chosen: null,
  layout: null,
};
const CELL_SIGNS = { ...SIGNS, altered: "±", kept: "" };
const depthOf = (group) => (group.parent.parent ? depthOf(group.parent) + 1 : 0);
const headOf = (group) => group.rowHead ?? group.columnHead;
const brief = (count) => (count < 1000 ? `${count}` : `${Math.round(count / 1000)}k`);

/** A head cuts a long name at its end, so the start that it shares with another of these names is left out. */
function toldApart(names) {
  const sorted = [...new Set(names)].sort();
  const sharedLength = (one, other = "") => [...one].findIndex((letter, at) => letter !== other[at]);
  const short = sorted.map((name, at) => {
    const shared = Math.max(sharedLength(name, sorted[at - 1]), sharedLength(name, sorted[at + 1]));
    if (name.length <= HEAD_LETTERS || shared < HEAD_LETTERS - 4) return [name, name];
    const word = name.slice(0, shared + 1).search(/[A-Z]?[a-z0-9]*.$/);
    return [name, `…${name.slice(Math.min(Math.max(word, shared - 5), name.length + 1 - HEAD_LETTERS))}`];
  });
  return new Map(short);
}

function drawColumnHeads(table) {
  const line = element(element(table, "thead"), "tr");
  element(line, "td", {}, "A row includes a column");
  const byName = Map.groupBy(matrix.columns, (group) => group.name);
  const names = matrix.columns.map((group) => {
    const longer = group.parent.kind === "folder" ? group.parent.name + group.name : fullName(group);
    return byName.get(group.name).length > 1 ? longer : group.name;
  });
  const short = toldApart(names);
  matrix.columns.forEach((group, at) => {
    group.columnHead = element(line, "th", { scope: "col", tabindex: -1, title: fullName(group) });
    Object.assign(group.columnHead, { group, place: at });
    element(group.columnHead, "span", {}, short.get(names[at]));
  });
}

function drawRowHead(line, group) {
  const size = group.kind !== "file" && plural(group.files.length, "file");
  const names = group.kind === "bundle" ? group.parts.map(({ name }) => name).join(", ") : fullName(group);
  const head = element(line, "th", { scope: "row", tabindex: -1, title: dotted([names, size]) });
  element(head, "span", {}, group.label).style.marginLeft = `${10 * depthOf(group)}px`;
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
  cell.box = box;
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

/** What nothing includes needs no column. What includes nothing has a row only while it is open, to close it by. */
function drawMatrix() {
  const closed = rowsIn(matrix.root).filter((group) => !group.open);
  matrix.cells = cellsAmong(closed);
  const included = new Set(matrix.cells.map((cell) => cell.column));
  matrix.columns = closed.filter((group) => included.has(group));
  matrix.rows = rowsIn(matrix.root).filter((group) => group.open || includesAnything(group));
  for (const siblings of Map.groupBy(matrix.rows, (group) => group.parent).values()) {
    const short = toldApart(siblings.map(({ name }) => name));
    for (const group of siblings) group.label = short.get(group.name);
  }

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
  for (const group of [...matrix.rows, ...matrix.columns]) {
    headOf(group).classList.toggle("found", !group.open && group.files.some((file) => found.has(file)));
  }
}

function focusInMatrix(box, place = box.place) {
  matrix.place = place;
  byId("matrix").querySelector("[tabindex='0']").tabIndex = -1;
  box.tabIndex = 0;
  box.focus({ preventScroll: true });
  box.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Names a group in an address. A folder can stand in several components. */
function keyOf(group) {
  let top = group;
  while (top.parent.parent) top = top.parent;
  return matrix.byComponent && top !== group ? `${top.name}:${fullName(group)}` : fullName(group);
}

const groupAt = (key) => rowsIn(matrix.root).find((group) => keyOf(group) === key);

/** The address of the matrix as it is now, with this row, or this row and column, chosen. */
function matrixAddress(chosen, open = rowsIn(matrix.root).filter((group) => group.open)) {
  const fields = [["by", matrix.byComponent ? "component" : "folder"]];
  for (const key of open.length ? open.map(keyOf) : [""]) fields.push(["open", key]);
  for (const key of chosen ?? []) fields.push(["show", key]);
  return `summary?${new URLSearchParams(fields).toString().replaceAll("%2F", "/")}`;
}

/** Opens or closes a group, or lists the includes of a cell or a file. */
async function choose({ group, cell }) {
  if (cell || group.kind === "file") return go(matrixAddress((cell ? [cell.row, cell.column] : [group]).map(keyOf)));
  const [key, inside] = [keyOf(group), [group, ...rowsIn(group)]];
  const others = rowsIn(matrix.root).filter((each) => each.open && !inside.includes(each));
  const changesChoice = inside.some((each) => matrix.chosen?.includes(keyOf(each)));
  await go(matrixAddress(changesChoice ? null : matrix.chosen, group.open ? others : [...others, group]));
  focusInMatrix(headOf(groupAt(key)));
}

/** The address at which the folders down to a file are open, and its includes are listed. */
function addressOfFile(file) {
  if (!matrix.root) showMatrix();
  const open = rowsIn(matrix.root).filter((each) => each.open);
  let group = matrix.root;
  while (group.kind !== "file") {
    orderParts(group);
    group = group.parts.find(({ files }) => files.includes(file));
    if (!group.open && group.kind !== "file") open.push(group);
  }
  return matrixAddress([keyOf(group)], open);
}

const stopsIn = (line) => [...(line?.querySelectorAll("[tabindex]") ?? [])];
/** Up and down keep to one column, also past rows that have no cell near it. */
function nearestIn(line) {
  const boxes = stopsIn(line).filter(({ place }) => place >= 0);
  return (matrix.place >= 0 && highest(boxes, ({ place }) => -Math.abs(place - matrix.place))) || stopsIn(line)[0];
}

const lineBeside = (box, by) => box.closest("table").rows[box.parentNode.rowIndex + by];

/** Empty cells are passed over. */
const MATRIX_STEPS = {
  ArrowLeft: (box) => stopsIn(box.parentNode).findLast(({ place }) => place < box.place),
  ArrowRight: (box) => stopsIn(box.parentNode).find(({ place }) => place > box.place),
  ArrowUp: (box) => nearestIn(lineBeside(box, -1)),
  ArrowDown: (box) => nearestIn(lineBeside(box, 1)),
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

/** Opens just the groups with these keys. */
function openOnly(group, keys) {
  for (const part of group.parts) {
    part.open = false;
    if (part.kind === "file" || !keys.has(keyOf(part))) continue;
    openGroup(part);
    openOnly(part, keys);
  }
}

/** Lists the includes of the cell or file that has these keys. Gives whether the matrix has it. */
function showChosen(keys) {
  const [row, column] = keys.map(groupAt);
  const cell = matrix.cells.find((each) => each.row === row && each.column === column);
  const isFile = keys.length === 1 && row?.kind === "file";
  byId("matrix").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  emptied("cell");
  matrix.chosen = cell || isFile ? keys : null;
  if (!matrix.chosen) return false;
  if (cell) showCell(cell);
  else showFile(row.files[0]);
  (cell?.box ?? headOf(row)).ariaSelected = true;
  return true;
}

/** Draws what an address asks for, or without one the opening view. Gives whether the matrix has all of that. */
function showMatrix(address = "") {
  if (!byId("shape")) return !address;
  const fields = new URLSearchParams(address);
  const open = new Set(fields.getAll("open").filter(Boolean));
  const hasComponents = shape().files.some(({ component }) => component);
  const byComponent = hasComponents && fields.get("by") !== "folder";
  const isAsAsked = fields.has("open");
  const layout = JSON.stringify([byComponent, isAsAsked && [...open].sort()]);
  if (layout !== matrix.layout) {
    Object.assign(matrix, { root: treeOf(shape().files, { byComponent }), byComponent, layout });
    if (isAsAsked) openOnly(matrix.root, open);
    drawMatrix();
  }
  byId("by-component").hidden = byId("by-folder").hidden = !hasComponents;
  byId("by-component").ariaPressed = byComponent;
  byId("by-folder").ariaPressed = !byComponent;
  const known = new Set(rowsIn(matrix.root).map(keyOf));
  return (showChosen(fields.getAll("show")) || !fields.has("show")) && [...open].every((key) => known.has(key));
}

/** Brings the names of the columns and the list of includes into sight, and gives the focus to what is chosen. */
function revealMatrix() {
  const box = byId("matrix").querySelector("[aria-selected]") ?? byId("matrix").querySelector("[tabindex='0']");
  focusInMatrix(box);
  byId("shape-parts").scrollIntoView({ block: "nearest" });
}

if (byId("shape")) {
  byId("by-component").onclick = () => go("summary?by=component");
  byId("by-folder").onclick = () => go("summary?by=folder");
  byId("matrix").onclick = ({ target }) => {
    const box = target.closest("table [tabindex]");
    if (box) choose(box);
  };
  byId("matrix").onpointerover = traceCell;
  byId("matrix").addEventListener("focusin", traceCell);
  byId("matrix-text").parentNode.ontoggle = drawAsText;
}
