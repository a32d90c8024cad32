// What the cells of a heat map stand for: positions of whole numbers, or the words of one length.
// Coordinates are BigInts here and text on the way, so that none is ever rounded.
// `view` has the settings. `change` takes new ones, and whether they need another table.

import { field, html, input, put } from "./dom.js";

const integers = (text = "") =>
  text
    .split(/[\s,]+/)
    .filter((word) => /^-?\d+$/.test(word))
    .map(BigInt);
const within = (text, usual, most) =>
  Math.min(Math.max(Math.floor(Number(text)) || usual, 1), most);

/** `value` gives the setting as it is in force, which a number out of range may not be. */
function numberField(label, value, most, change) {
  const box = input({ type: "number", min: 1, max: most, value: value() });
  box.addEventListener("change", () => {
    change(box.value);
    box.value = value();
  });
  return field(label, box, "short");
}

function slider(label, value, least, most, slide) {
  const shown = html("output", {}, `${value}`);
  const range = input({ type: "range", min: least, max: most, value, "aria-label": label });
  range.addEventListener("input", () => put(shown, range.value));
  range.addEventListener("change", () => slide(range.value));
  return field([label, " = ", shown], range, "slider");
}

function numbers({ names, signed }, view, change) {
  const strip = names.length === 1;
  const drawn = strip ? 1 : 2;
  const most = strip ? 1e6 : 1000;
  const size = () => within(view.size, strip ? 400 : 24, most);
  const width = () => (strip ? within(view.width, Math.min(20, size()), 10_000) : size());
  const corner = () => names.map((_, axis) => integers(view.from)[axis] ?? 0n);

  function start(name, axis) {
    const moveTo = (to) => change({ from: corner().with(axis, to).join(" ") }, true);
    const value = corner()[axis];
    if (axis >= drawn && value < 1e6 && value > -1e6) {
      const last = Math.max(40, Math.abs(Number(value)));
      return slider(name, value, signed ? -last : 0, last, moveTo);
    }
    const box = input({
      value,
      pattern: "\\s*-?\\d+\\s*",
      title: "A whole number",
      required: true,
    });
    box.addEventListener("change", () => box.reportValidity() && moveTo(box.value.trim()));
    return field(axis < drawn ? `${name} from` : name, box, "short");
  }

  function widthControls() {
    const range = input({
      type: "range",
      min: 1,
      max: 120,
      value: width(),
      "aria-label": "Slide the width",
    });
    const typed = numberField("Width", width, 10_000, (to) => {
      change({ width: to });
      range.value = width();
    });
    range.addEventListener("input", () => change({ width: (typed.lastChild.value = range.value) }));
    return [typed, html("div", { class: "field slider" }, range)];
  }

  return {
    question: "table",
    fields() {
      const range = (x, axis) => (axis < drawn ? `${x}..${x + BigInt(size() - 1)}` : `${x}`);
      return { ranges: corner().map(range).join(" ") };
    },
    grid: () => ({
      columns: width(),
      rowName: (row) => `${corner()[0] + BigInt(strip ? row * width() : row)}`,
      columnName: (column) => (strip ? `+${column}` : `${corner()[1] + BigInt(column)}`),
      caption: strip
        ? `${names[0]} runs across, row after row.`
        : `${names[0]} runs down, and ${names[1]} across.`,
    }),
    controls: () => [
      numberField(strip ? "Heaps" : "Size", size, most, (to) => change({ size: to }, true)),
      names.map(start),
      strip && widthControls(),
    ],
    positionAt(index) {
      const offsets = strip ? [index] : [Math.floor(index / size()), index % size()];
      return corner()
        .map((x, axis) => x + BigInt(offsets[axis] ?? 0))
        .join(" ");
    },
    indexOf(position) {
      const offsets = integers(position).map((x, axis) => x - (corner()[axis] ?? 0n));
      const inside = offsets.every((x, axis) => x >= 0 && x < (axis < drawn ? size() : 1));
      if (!inside || offsets.length !== names.length) return null;
      return Number(offsets.slice(0, drawn).reduce((a, b) => a * BigInt(size()) + b));
    },
    /** Settings under which the position is in the map, if there are any. */
    around(position) {
      const half = BigInt(Math.floor(size() / 2));
      const from = (x, axis) => (axis >= drawn ? x : x >= 0 && x < size() ? 0n : x - half);
      const point = integers(position);
      return point.length === names.length && { from: point.map(from).join(" ") };
    },
    title(position) {
      const point = integers(position);
      const plain = point.length === names.length && point.join(" ") === position;
      return plain ? names.map((name, axis) => `${name} = ${point[axis]}`).join(", ") : position;
    },
  };
}

function words({ alphabet, names }, view, change) {
  const letters = [...alphabet];
  const fitting = (count) =>
    Math.max(1, Math.floor(Math.log(count) / Math.log(Math.max(letters.length, 2))));
  const length = () => within(view.size, fitting(300), fitting(20_000));
  const tail = () => Math.floor(length() / 2);
  const wordAt = (index, count) =>
    Array.from({ length: count }, (_, place) => {
      return letters[Math.floor(index / letters.length ** (count - 1 - place)) % letters.length];
    }).join("");
  const isWord = (position) => [...position].every((letter) => letters.includes(letter));

  return {
    question: "words",
    fields: () => ({ length: length() }),
    grid: () => ({
      columns: letters.length ** tail(),
      rowName: (row) => wordAt(row, length() - tail()),
      columnName: (column) => wordAt(column, tail()),
      caption: "A word starts as its row is named, and ends as its column is.",
    }),
    controls: () =>
      numberField("Letters", length, fitting(20_000), (size) => change({ size }, true)),
    positionAt: (index) => wordAt(index, length()),
    indexOf(position) {
      if ([...position].length !== length() || !isWord(position)) return null;
      return [...position].reduce((index, x) => index * letters.length + letters.indexOf(x), 0);
    },
    around: (position) =>
      isWord(position) && position.length <= fitting(20_000) && { size: position.length },
    title: (position) => `${names[0]} = ${position}`,
  };
}

export const layouts = { numbers, words };
