// What one cell of the matrix holds, in words, and the panel that lists its includes.

const fullName = (group) => group.path ?? group.name;
const countChanged = ({ includes }, change) => includes.filter((each) => each.change === change).length;
const entriesIn = ({ includes }) => [...new Set(includes.flatMap((include) => include.entries))];
const breaksRule = ({ kind }) => kind === "violation" || kind === "excused";
const isInCycle = ({ inCycle, entries: marks }) => inCycle || marks.some(({ state }) => state === "cycle");
/** Whether it is part of a violation that the old revision had too, or that is listed at another of its includes. */
const isInOtherViolation = ({ rules, entries: marks }) => rules.length > 0 && !marks.some(breaksRule);

/** `whole` is set where the row did not include the column at all before, or does not any more. */
function factsOf(cell) {
  const [added, removed] = ["added", "removed"].map((change) => countChanged(cell, change));
  const broken = entriesIn(cell).filter(breaksRule);
  return {
    count: countPresent(cell.includes),
    added,
    removed,
    whole: Math.max(added, removed) === cell.includes.length,
    cycle: Boolean(cell.cycle) || cell.includes.some(isInCycle),
    broken: broken.length,
    other: cell.includes.filter(isInOtherViolation).length,
    fails: broken.some(({ state }) => state === "violation"),
  };
}

/** As in `12 includes, 2 new, in a cycle`. */
function inWords({ count, added, removed, cycle, broken, other }) {
  const parts = [
    plural(count, "include"),
    added && `${number(added)} new`,
    removed && `${number(removed)} gone`,
    cycle && "in a cycle",
    broken && plural(broken, "rule violation"),
    other && `${number(other)} part of a violation`,
  ];
  return parts.filter(Boolean).join(", ");
}

const cellTitle = ({ row, column }) =>
  row === column ? `Within ${fullName(row)}` : `${fullName(row)} → ${fullName(column)}`;

function addInclude(list, include) {
  const { source, target, line, change, conditions, entries: marks, inCycle, rules, more } = include;
  const item = element(list, "li", { class: change ?? "" });
  const cause = marks.find(({ kind }) => kind === "change");
  if (change) element(item, "b", { role: "img", "aria-label": change }, SIGNS[change]);
  addLocation(element(item, "code"), source.path + (line ? `:${line}${change === "removed" ? " (old)" : ""}` : ""));
  item.append(" → ");
  addBreakable(cause ? element(item, "a", { href: `#${cause.address}` }) : item, target.path);
  const remarks = [
    conditions,
    inCycle && ", in a cycle of files",
    more && `, and ${number(more)} more between these folders`,
  ];
  element(item, "small", {}, remarks.filter(Boolean).join(""));
  if (isInOtherViolation(include)) {
    element(element(item, "p"), "b", { class: "other" }, "!").after(
      `part of a violation of ${rules.map((rule) => `"${rule}"`).join(", ")}`,
    );
  }
  for (const entry of marks.filter((each) => each !== cause)) addEntryLink(element(item, "p"), entry);
}

/** What is marked comes first. */
function listIncludes(panel, includes) {
  const rank = (each) =>
    8 * each.entries.some(breaksRule) + 4 * Boolean(each.change) + 2 * isInOtherViolation(each) + isInCycle(each);
  const list = element(panel, "ul");
  for (const include of includes.toSorted((one, other) => rank(other) - rank(one))) addInclude(list, include);
}

function openPanel(title) {
  const panel = emptied("cell");
  element(panel, "button", {}, "Close").onclick = closePanel;
  addBreakable(element(panel, "h4"), title);
  panel.scrollTop = 0;
  return panel;
}

const closePanel = () => go(matrixAddress(null));

function showCell(cell) {
  const panel = openPanel(cellTitle(cell));
  element(panel, "p", {}, inWords(factsOf(cell)));
  if (cell.cycle) addBreakable(element(panel, "p", { class: "cycle" }), cell.cycle.map(fullName).join(" → "));
  listIncludes(panel, cell.includes);
}

function showFile(file) {
  const panel = openPanel(file.path);
  const includers = shape().files.flatMap(({ includes }) => includes.filter(({ target }) => target === file));
  if (file.includes.length) element(panel, "p", {}, "It includes:");
  listIncludes(panel, file.includes);
  element(panel, "p", {}, includers.length ? "It is included by:" : "No include of it is listed.");
  listIncludes(panel, includers);
}
