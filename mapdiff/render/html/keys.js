// The keyboard. What a key does depends on where the focus is.

const PAGE_KEYS = {
  "/": startSearch,
  j: () => stepEntry(1),
  k: () => stepEntry(-1),
  n: () => stepMap(1),
  p: () => stepMap(-1),
  d: toDiagram,
};
const MAP_KEYS = {
  "]": () => stepNode(1),
  "[": () => stepNode(-1),
  "+": () => zoom(1.3),
  "=": () => zoom(1.3),
  "-": () => zoom(1 / 1.3),
  f: fit,
  c: showMarks,
};
const PAN_KEYS = {
  ArrowLeft: () => pan(-80, 0),
  ArrowRight: () => pan(80, 0),
  ArrowUp: () => pan(0, -80),
  ArrowDown: () => pan(0, 80),
};
const LIST_STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

/** On many keyboards a bracket takes AltGr, which comes as Ctrl with Alt, or on a Mac as Alt. */
function isBrowserShortcut({ key, ctrlKey, altKey, metaKey }) {
  const isSymbol = /^[^a-z]$/i.test(key);
  return metaKey || ((ctrlKey || altKey) && !(altKey && isSymbol));
}

/** Enter and Escape both leave the search, so that the other keys work again. */
function leaveSearch(key) {
  if (key === "Enter") goToHit();
  else showSideBar(false);
  focusMain();
}

function actionFor({ key, target }) {
  if (target.id === "search") return ["Enter", "Escape"].includes(key) && (() => leaveSearch(key));
  if (target.matches("nav a") && key in LIST_STEPS) {
    return () => moveFocus(target.closest("#changes, #maps"), LIST_STEPS[key]);
  }
  if (key === "Escape" && target.matches("#shape-parts *")) return closePanel;
  if (target.matches("#matrix table *")) {
    if (key in MATRIX_STEPS) return () => stepInMatrix(target, key);
    if (key === "Enter" || key === " ") return () => choose(target);
  }
  if (key === "Enter" && query() && target.matches("main, #panes section")) return goToHit;
  if (byId("viewer").hidden) return PAGE_KEYS[key];
  const scrollsItself = target.closest("aside, select, #facts, #info");
  return PAGE_KEYS[key] ?? MAP_KEYS[key] ?? (!scrollsItself && PAN_KEYS[key]);
}

document.onkeydown = (event) => {
  document.body.classList.add("keyed");
  const action = !isBrowserShortcut(event) && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
};
