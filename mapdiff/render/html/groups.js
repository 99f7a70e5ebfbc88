// The rows of the matrix: the files as a tree of groups, their order, and the includes between those in view.

/** Folders are opened at the start while the matrix has no more rows than this. */
const FIRST_ROWS = 26;
/** More folders than this side by side would not fit the screen, so they are put into at most `MOST_BUNDLES` rows. */
const MOST_SIBLINGS = 40;
const MOST_BUNDLES = 20;

function addGroup(parent, name, kind) {
  const group = { name, kind, parent, parts: [], folders: new Map(), files: [], open: false };
  parent?.parts.push(group);
  return group;
}

function subgroup(parent, name, kind) {
  if (!parent.folders.has(name)) parent.folders.set(name, addGroup(parent, name, kind));
  return parent.folders.get(name);
}

/** Joins a folder with its only subfolder, and makes one group of the files that lie beside subfolders. */
function tidy(group) {
  while (group.parts.length === 1 && group.parts[0].kind === "folder" && group.parent) {
    const [only] = group.parts;
    if (group.kind === "folder") Object.assign(group, { name: group.name + only.name, path: only.path });
    group.parts = only.parts;
  }
  const loose = group.parts.filter(({ kind }) => kind === "file");
  if (loose.length > 1 && group.parts.some(({ kind }) => kind === "folder")) {
    group.parts = group.parts.filter(({ kind }) => kind !== "file");
    const folder = loose[0].path.slice(0, -loose[0].name.length);
    const files = addGroup(group, `${group.kind === "folder" ? group.name : folder || "./"}*`, "files");
    Object.assign(files, { parts: loose, path: `${folder || "./"}*` });
  }
  for (const part of group.parts) tidy(Object.assign(part, { parent: group }));
  if (group.kind !== "file") group.files = group.parts.flatMap(({ files }) => files);
}

function treeOf(files, { byComponent }) {
  const root = addGroup(null, "", "root");
  for (const file of files) {
    const names = file.external ? [file.path] : file.path.split(/(?<=\/)/);
    let group = root;
    if (file.external) group = subgroup(root, "external headers", "external");
    else if (byComponent)
      group = subgroup(root, file.component || "in no component", file.component ? "component" : "rest");
    names.slice(0, -1).forEach((name, at) => {
      group = Object.assign(subgroup(group, name, "folder"), { path: names.slice(0, at + 1).join("") });
    });
    Object.assign(addGroup(group, names.at(-1), "file"), { files: [file], path: file.path });
  }
  tidy(root);
  openGroup(root);
  if (!byComponent) openLargeFolders(root);
  return root;
}

const isExternal = (group) => group.files[0].external;
const includesAnything = (group) => group.files.some(({ includes }) => includes.length);
const rowsIn = (group) => group.parts.flatMap((part) => (part.open ? [part, ...rowsIn(part)] : [part]));

/** A folder with most of the project in it is opened however many subfolders it has, since it says nothing closed. */
function openLargeFolders(root) {
  const total = rowsIn(root)
    .filter(includesAnything)
    .flatMap(({ files }) => files).length;
  for (;;) {
    const rows = rowsIn(root).filter(includesAnything);
    const worthOpening = ({ open, kind, parts, files }) => {
      const hasFolders = parts.some((part) => part.kind === "folder");
      const fits = parts.length > 0 && rows.length + parts.length <= FIRST_ROWS;
      return (
        !open && kind !== "bundle" && (hasFolders ? fits || 2 * files.length > total : fits && files.length === total)
      );
    };
    const largest = highest(rows.filter(worthOpening), ({ files }) => files.length);
    if (!largest) return;
    openGroup(largest);
  }
}

/** For each of these groups, its includes of each of them. Includes of other files are left out. */
function includesBetween(groups) {
  const owners = new Map(groups.flatMap((group) => group.files.map((file) => [file, group])));
  const between = new Map(groups.map((group) => [group, new Map()]));
  for (const [file, owner] of owners) {
    for (const include of file.includes) {
      const [cells, target] = [between.get(owner), owners.get(include.target)];
      if (!target) continue;
      // What an include stands for is known only of whole folders.
      const isOfFiles = include.more && (owner.kind === "file" || target.kind === "file");
      if (!cells.has(target)) cells.set(target, []);
      cells.get(target).push(isOfFiles ? { ...include, more: 0 } : include);
    }
  }
  return between;
}

/** In a very large project one include can stand for `more` of its kind. */
const countPresent = (includes) => includes.reduce((sum, { change, more }) => sum + (change !== "removed") + more, 0);

/** An old include outweighs many new ones, so that in a new cycle it is the new include that points backward. */
const weightOf = (includes) => countPresent(includes) + 100 * countPresent(includes.filter(({ change }) => !change));

/**
 * Puts each group before those that it includes, as far as cycles allow: next is always the group that the remaining
 * ones include least, for its own includes of them. What is left below the diagonal then closes a cycle.
 */
function inOrder(groups) {
  const left = new Map(groups.map((group) => [group, { group, into: 0, out: 0, edges: [] }]));
  for (const [source, cells] of includesBetween(groups)) {
    for (const [target, includes] of cells) {
      const edge = { from: left.get(source), to: left.get(target), count: weightOf(includes) };
      if (source === target) continue;
      edge.from.out += edge.count;
      edge.to.into += edge.count;
      for (const end of [edge.from, edge.to]) end.edges.push(edge);
    }
  }
  return groups.map(() => {
    const next = highest([...left.values()], ({ into, out }) => (into ? out / (into + out) : 1));
    left.delete(next.group);
    for (const { from, to, count } of next.edges) {
      if (from === next) to.into -= count;
      else from.out -= count;
    }
    return next.group;
  });
}

/** Neighbours in the order of the matrix share a row, so that what points backward still closes a cycle. */
function bundled(parent, parts) {
  const size = Math.ceil(parts.length / MOST_BUNDLES);
  const runs = Map.groupBy(parts, (_, at) => Math.floor(at / size)).values();
  return [...runs].map((run) => {
    if (run.length === 1) return run[0];
    const rest = ` and ${number(run.length - 1)} more`;
    const files = run.flatMap((part) => part.files);
    const bundle = {
      name: run[0].name + rest,
      path: fullName(run[0]) + rest,
      kind: "bundle",
      parent,
      parts: run,
      files,
    };
    for (const part of run) part.parent = bundle;
    return Object.assign(bundle, { open: false });
  });
}

function openGroup(group) {
  group.open = true;
  orderParts(group);
}

function orderParts(group) {
  if (group.isOrdered) return;
  const parts = group.parts.toSorted((one, other) => one.name.localeCompare(other.name, "en"));
  const own = inOrder(parts.filter((part) => !isExternal(part)));
  const isCrowded = own.filter(({ kind }) => kind !== "file").length > MOST_SIBLINGS;
  group.parts = [...(isCrowded ? bundled(group, own) : own), ...parts.filter(isExternal)];
  group.isOrdered = true;
}

/** For each group that this one reaches through includes of the new revision, the one before it on a shortest way. */
function waysFrom(start, between) {
  const before = new Map([[start, null]]);
  for (const group of before.keys()) {
    for (const [next, includes] of between.get(group)) {
      if (!before.has(next) && includes.some(({ change }) => change !== "removed")) before.set(next, group);
    }
  }
  return before;
}

/** The cells among the closed groups. One below the diagonal that closes a cycle has the groups of that cycle. */
function cellsAmong(groups) {
  const between = includesBetween(groups);
  const places = new Map(groups.map((group, at) => [group, at]));
  const ways = new Map();
  const cycleThrough = (row, column) => {
    if (!ways.has(column)) ways.set(column, waysFrom(column, between));
    const cycle = [];
    for (let at = ways.get(column).has(row) && row; at; at = ways.get(column).get(at)) cycle.unshift(at);
    return cycle.length ? [row, ...cycle] : null;
  };
  return groups.flatMap((row) =>
    [...between.get(row)].map(([column, includes]) => {
      const isBackward = places.get(column) < places.get(row) && countPresent(includes) > 0;
      return { row, column, includes, cycle: isBackward ? cycleThrough(row, column) : null };
    }),
  );
}
