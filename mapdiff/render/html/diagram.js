// A change's own small picture, which diagram.py lays out. It is HTML, so names wrap and keep their size.

const FIRST_NAMES = 8;

function drawLink(parent, arrow) {
  const [[word, kind, state], indirect] = [arrow.map(textAt), arrow[3]];
  const link = element(parent, "div", { class: `link ${state}${indirect ? " indirect" : ""}` });
  drawArrow(
    element(link, "svg", { "aria-hidden": "true" }),
    [
      [8, 0],
      [8, 38],
    ],
    kind,
    indirect ? "indirect" : "",
  );
  const label = element(link, "span");
  if (state) element(label, "b", {}, SIGNS[state] ?? SIGNS.added);
  label.append(word);
}

/** The names beyond the first few are behind a button, or with an address on a page of their own. */
function drawBranch(rank, [link, names, style, caption, more, address]) {
  const branch = element(rank, "div", { class: "branch" });
  if (link) drawLink(branch, link);
  const holder = element(branch, "div", { class: names.length > 1 || texts[caption] ? "group" : "" });
  const addNames = (some) => {
    for (const name of some) addBreakable(element(holder, "span", { class: `thing ${texts[style]}` }), texts[name]);
  };
  if (texts[caption]) element(holder, "small", {}, texts[caption]);
  addNames(names.slice(0, FIRST_NAMES));
  const rest = names.slice(FIRST_NAMES);
  const said = `and ${number(rest.length + more)} more`;
  const href = texts[address] && `#${texts[address]}`;
  if (href) element(holder, "a", { href }, rest.length + more ? said : "with their chains");
  else if (more) element(holder, "i", {}, said);
  else if (rest.length) {
    element(holder, "button", {}, said).onclick = ({ target }) => {
      target.remove();
      addNames(rest);
      showHits();
      focusMain();
    };
  }
}

function drawFigure(parent, [caption, ranks, loop, conditions]) {
  const figure = element(parent, "figure");
  element(figure, "figcaption", {}, texts[caption]);
  const chain = element(figure, "div", { class: loop ? "chain closed" : "chain" });
  for (const branches of ranks) {
    const rank = element(chain, "div", { class: branches.length > 1 ? "rank fork" : "rank" });
    for (const branch of branches) drawBranch(rank, branch);
  }
  if (texts[conditions]) element(figure, "p", {}, `Only in some builds${texts[conditions]}`);
  if (loop) {
    const [word, , state] = loop.map(textAt);
    element(chain, "div", { class: `loop ${state}`, role: "img", "aria-label": `${word} the first` });
  }
}

/** Only Doxygen's picture holds the name of an unnamed end, so that part of it is put into the diagram. */
function addCutOut(box, picture) {
  const thing = [...byId("diagram").querySelectorAll(".thing.end")].findLast((each) => each.textContent === box.text);
  if (!thing) return;
  const { x, y, width, height } = box;
  const svg = element(thing, "svg", { width, height, viewBox: [x, y, width, height].join(" ") });
  element(svg, "image", imageOf(picture)).onerror = () => svg.remove();
}

function showDiagram(entry, drawings, marks) {
  const diagram = emptied("diagram");
  for (const figure of entry.figures) drawFigure(diagram, figure);
  for (const box of marks.boxes) {
    const { picture } = drawings[box.side];
    if (!box.name && picture?.png) addCutOut(box, picture);
  }
  diagram.scrollTop = 0;
}
