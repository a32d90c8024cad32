// The heat map of a game, its controls, and the reason for one cell.
// Coordinates are BigInts here and text on the way, so that none is ever rounded.

import { link } from "./address.js";
import { button, field, html, input, problem, prose, put } from "./dom.js";
import { heatMap } from "./heatmap.js";
import { ask } from "./jobs.js";

const integers = (text = "") =>
  text
    .split(/[\s,]+/)
    .filter((word) => /^-?\d+$/.test(word))
    .map(BigInt);
const within = (text, usual, most) =>
  Math.min(Math.max(Math.floor(Number(text)) || usual, 1), most);

/** `subject` has the fields that name the game, and `about` is what the server read in them. */
export function pattern(subject, about, state, save, fail) {
  const { names } = about;
  const strip = names.length === 1;
  const drawn = strip ? 1 : 2;
  const [controls, picture, reason] = [
    html("div", { class: "row controls" }),
    html("div"),
    html("div", { class: "reason" }),
  ];
  const size = () => (strip ? within(state.size, 400, 1e6) : within(state.size, 32, 1000));
  const width = () =>
    Math.min(Math.max(within(state.width, 20, 1000), Math.ceil(size() / 8000)), size());
  const corner = () => names.map((_, axis) => integers(state.from)[axis] ?? 0n);
  const showsValues = () => about.values && state.show !== "outcomes";
  let table;
  let map;

  const named = (point) => names.map((name, axis) => `${name} = ${point[axis]}`).join(", ");

  function pointOf(index) {
    const offsets = strip ? [index] : [Math.floor(index / size()), index % size()];
    return corner().map((start, axis) => start + BigInt(offsets[axis] ?? 0));
  }

  function indexOf(point) {
    const offsets = point.map((x, axis) => x - corner()[axis]);
    const inside = offsets.every((x, axis) => x >= 0 && x < (axis < drawn ? size() : 1));
    return inside ? Number(offsets.slice(0, drawn).reduce((a, b) => a * BigInt(size()) + b)) : null;
  }

  function draw() {
    const [values, outcomes] = [table.values, table.outcomes].map((rows) => rows?.flat(Infinity));
    const [first, second] = corner();
    const describe = (index) => {
      const verdict = { P: "loses", N: "wins", D: "draws" }[outcomes[index]] ?? "not a position";
      return `${named(pointOf(index))}: ${verdict}${values?.[index] == null ? "" : `, value ${values[index]}`}`;
    };
    map = heatMap({
      cells: showsValues() && values ? values.map((value, i) => value ?? outcomes[i]) : outcomes,
      columns: strip ? width() : size(),
      rowName: (row) => `${first + BigInt(strip ? row * width() : row)}`,
      columnName: (column) => (strip ? `+${column}` : `${second + BigInt(column)}`),
      caption: `${strip ? `${names[0]} runs across, row after row` : `${names[0]} runs down, and ${names[1]} across`}. Choose a cell to see why.`,
      describe,
      pick: (index) => explain(pointOf(index)),
    });
    put(picture, map.element);
    const cell = integers(state.cell);
    if (cell.length === names.length && indexOf(cell) !== null) map.point(indexOf(cell));
  }

  async function load() {
    const ranges = corner().map((x, axis) =>
      axis < drawn ? `${x}..${x + BigInt(size() - 1)}` : `${x}`,
    );
    picture.classList.add("stale");
    try {
      table = await ask("table", { ...subject, ranges: ranges.join(" ") }, "Computing the table");
      draw();
    } catch (error) {
      table = map = null;
      put(picture, problem(error), button("Try again", load));
      fail(error);
    }
    picture.classList.remove("stale");
  }

  async function explain(point) {
    const position = point.join(" ");
    save({ cell: position });
    if (map && indexOf(point) !== null) map.point(indexOf(point));
    // With the rules as they stand in the editor when it is followed, so that no edit is lost.
    const href = () =>
      link("play", { game: state.game, rules: state.rules, position, misere: state.misere });
    const onclick = (event) => (event.currentTarget.href = href());
    const head = (playable) =>
      html(
        "div",
        { class: "row" },
        html("h3", {}, named(point)),
        html("span", { class: "gap" }),
        playable && html("a", { class: "button primary", href: href(), onclick }, "Play from here"),
      );
    put(reason, head(true));
    try {
      const { text } = await ask("solve", { ...subject, position, explain: true }, "Solving");
      put(reason, head(true), prose(text));
    } catch (error) {
      put(reason, head(false), problem(error));
    }
  }

  function change(fields, reload) {
    save(fields);
    if (reload) load();
    else if (table) draw();
  }

  function slider(label, value, least, most, slide, live) {
    const shown = html("output", {}, `${value}`);
    const range = input({ type: "range", min: least, max: most, value, "aria-label": label });
    range.addEventListener("input", () => put(shown, range.value));
    range.addEventListener(live ? "input" : "change", () => slide(range.value));
    return field([label, " = ", shown], range, "slider");
  }

  function moveTo(axis, value) {
    change(
      {
        from: corner()
          .map((x, own) => (own === axis ? value : x))
          .join(" "),
      },
      true,
    );
  }

  function drawControls() {
    const options = ["values", "outcomes"].map((kind) =>
      html("option", { value: kind, selected: (kind === "values") === showsValues() }, kind),
    );
    const show = html(
      "select",
      { disabled: !about.values, onchange: () => change({ show: show.value }) },
      options,
    );
    const count = input({ type: "number", min: 1, max: strip ? 1e6 : 1000, value: size() });
    count.addEventListener("change", () => {
      change({ size: count.value }, true);
      count.value = size();
    });
    const starts = names.map((name, axis) => {
      const value = corner()[axis];
      if (axis >= drawn && value < 1e6 && value > -1e6) {
        const most = Math.max(40, Math.abs(Number(value)));
        return slider(name, value, about.signed ? -most : 0, most, (x) => moveTo(axis, x));
      }
      const box = input({
        value,
        pattern: "\\s*-?\\d+\\s*",
        title: "A whole number",
        required: true,
      });
      box.addEventListener("change", () => box.reportValidity() && moveTo(axis, box.value.trim()));
      return field(axis < drawn ? `${name} from` : name, box, "short");
    });
    const rowWidth =
      strip &&
      slider("width", width(), 1, Math.max(120, width()), (x) => change({ width: x }), true);
    put(
      controls,
      field("Show", show, "short"),
      field(strip ? "Heaps" : "Size", count, "short"),
      starts,
      rowWidth,
    );
  }

  /** Brings a position into view, and explains it. */
  async function jump(point) {
    const half = BigInt(Math.floor(size() / 2));
    const start = (x, axis) => (axis >= drawn ? x : x >= 0 && x < size() ? 0n : x - half);
    const moved = indexOf(point) === null;
    if (moved) {
      save({ from: point.map(start).join(" ") });
      drawControls();
      map = null;
    }
    await Promise.all([explain(point), moved && load()]);
  }

  drawControls();
  load();
  if (integers(state.cell).length === names.length) explain(integers(state.cell));
  return { element: html("div", {}, controls, picture, reason), jump };
}
