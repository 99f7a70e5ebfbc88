// An entry's old and new text or signature, with the words that differ marked.

const TAGS = { removed: "del", added: "ins" };
const SIDES = [
  ["Old", "removed"],
  ["New", "added"],
];
/** How many characters of shared text stay on each side of a difference. */
const CONTEXT_IN_LIST = 30;
const CONTEXT_IN_VIEW = 200;

/** Gives the start, the middle and the end of a shared piece. The middle is empty if nothing is worth leaving out. */
function cutShared(pieces, at, context) {
  const text = texts[pieces[at][0]];
  const start = at > 0 ? text.indexOf(" ", context) : 0;
  const end = at < pieces.length - 1 ? text.lastIndexOf(" ", text.length - context) : text.length;
  return start < 0 || end - start < context
    ? [text, "", ""]
    : [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

/** Both texts in one, for a row of the list. */
function addExcerpt(parent, { difference }) {
  difference.slice(0, 8).forEach(([text, change], at) => {
    if (change) return element(parent, TAGS[change], {}, texts[text].slice(0, 200));
    const [start, middle, end] = cutShared(difference, at, CONTEXT_IN_LIST);
    parent.append(start, middle && " …", end);
  });
}

/** A long stretch that both sides share is behind a button, which opens all such stretches. */
function addSide(parent, entry, state, isWhole) {
  entry.difference.forEach(([text, change], at) => {
    if (change === state) element(parent, TAGS[state], {}, texts[text]);
    if (change) return;
    const [start, middle, end] = cutShared(entry.difference, at, isWhole ? Infinity : CONTEXT_IN_VIEW);
    parent.append(start);
    if (middle) {
      element(parent, "button", { "aria-label": "Show the whole text" }, "…").onclick = () => {
        showDifference(entry, true);
        focusMain();
      };
    }
    parent.append(end);
  });
}

/** Old beside new, each under the page that shows it. */
function showDifference(entry, isWhole = false) {
  const values = emptied("values");
  if (!entry?.difference.length && !entry?.pages.length) return;
  values.className = entry.isProse ? "prose" : "";
  SIDES.forEach(([title, state], side) => {
    const [page, href] = entry.pages[side]?.map(textAt) ?? [];
    if (!page && !entry.difference.length) return;
    const section = element(values, "section", { "aria-label": title });
    const header = element(section, "header");
    element(header, "h3", {}, title);
    if (page) addBreakable(href ? element(header, "a", { href, target: "_blank" }) : element(header, "small"), page);
    const isEmpty = entry.difference.every(([, change]) => change && change !== state);
    if (!isEmpty) addSide(element(section, "p"), entry, state, isWhole);
    else if (entry.difference.length) element(element(section, "p"), "i", {}, "Nothing");
  });
}
