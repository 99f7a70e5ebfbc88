// Fitting a name into its box without making it too small to read.

const FONT = 13;
const SMALLEST_FONT = 11;
const PADDING = 3;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT}px Helvetica, Arial, sans-serif`;

const textWidth = (text, size = FONT) => (ruler.measureText(text).width * size) / FONT;
const centre = (box) => [box.x + box.width / 2, box.y + box.height / 2];
const linesIn = (box, size) => Math.max(1, Math.floor((box.height - 2) / (size + 1)));

/** Breaks after a separator or before a capital where it can, and otherwise anywhere. */
function wrapped(text, room, size) {
  const words = text
    .split(/(?<=::|[ /_,])|(?<=[a-z])(?=[A-Z])/)
    .flatMap((word) => (textWidth(word, size) > room ? [...word] : [word]));
  const lines = [""];
  for (const word of words) {
    if (lines.at(-1) && textWidth(lines.at(-1) + word, size) > room) lines.push("");
    lines[lines.length - 1] += word;
  }
  return lines;
}

/** Where even the smallest font is too large, the start is left out: the end of a name tells more. */
function fitted(text, box) {
  const room = box.width - 2 * PADDING;
  for (let size = FONT; size >= SMALLEST_FONT; size--) {
    if (textWidth(text, size) <= room) return { size, lines: [text] };
  }
  const letters = [...text];
  const most = linesIn(box, SMALLEST_FONT);
  const whole = wrapped(text, room, FONT);
  if (whole.length <= linesIn(box, FONT)) return { size: FONT, lines: whole };
  // No letter is narrower than 2 px, which bounds the work for a very long name.
  for (let kept = Math.min(letters.length, Math.ceil((room * most) / 2)); kept > 0; kept -= Math.ceil(kept / 30)) {
    const lines = wrapped(kept < letters.length ? `…${letters.slice(-kept).join("")}` : text, room, SMALLEST_FONT);
    if (lines.length <= most) return { size: SMALLEST_FONT, lines };
  }
  return { size: SMALLEST_FONT, lines: [letters.length > 1 ? "…" : text] };
}

/** Enlarges a box about its centre until its whole name fits. */
function makeRoom(box) {
  if (!box.name || box.shape === "poly" || fitted(box.name, box).lines.join("") === box.name) return;
  const [x, y] = centre(box);
  box.width = Math.max(box.width, Math.min(textWidth(box.name, SMALLEST_FONT) + 3 * PADDING, 160));
  const lines = wrapped(box.name, box.width - 2 * PADDING, SMALLEST_FONT).length;
  box.height = Math.max(box.height, lines * (SMALLEST_FONT + 1) + 2 * PADDING);
  [box.x, box.y] = [x - box.width / 2, y - box.height / 2];
}

function drawLabel(parent, box, text) {
  const { size, lines } = fitted(text, box);
  const [x, y] = centre(box);
  lines.forEach((line, at) =>
    element(parent, "text", { x, y: y + (at - (lines.length - 1) / 2) * (size + 1), "font-size": size }, line),
  );
}
