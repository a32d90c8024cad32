// Draws any board that the server describes. A kind of shape is only a class in boards.css.

import { svg } from "./dom.js";

const UNIT = 52;
const BASELINE = 0.125;
const ROUND = new Set(["token", "piece", "head", "tail"]);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BARS = { gap: 0.3, across: 0.16, down: 0.16, dot: 0.3 };

const centre = ({ box: [x, y, width, height] }) => [x + width / 2, y + height / 2];

function body(shape) {
  const [x, y, width, height] = shape.box;
  const [cx, cy] = centre(shape);
  if (ROUND.has(shape.kind)) return svg("circle", { class: "body", cx, cy, r: 0.39 });
  if (shape.kind === "label") return null;
  if (shape.kind === "line") {
    const ends = width > height ? [x, cy, x + width, cy] : [cx, y, cx, y + height];
    return svg("path", { class: "body", d: `M${ends[0]} ${ends[1]}L${ends[2]} ${ends[3]}` });
  }
  if (shape.kind in BARS) {
    const thick = BARS[shape.kind];
    const long = shape.kind === "dot" ? thick : 1.7;
    const [w, h] = y % 2 ? [thick, long] : [long, thick];
    return svg("rect", {
      class: "body",
      x: cx - w / 2,
      y: cy - h / 2,
      width: w,
      height: h,
      rx: thick / 2,
    });
  }
  const size = { width: width - 0.08, height: height - 0.08, rx: 0.12 };
  return svg("rect", { class: "body", x: x + 0.04, y: y + 0.04, ...size });
}

function drawShape(shape) {
  const [x, y, width, height] = shape.box;
  const [cx, cy] = centre(shape);
  const place = x < 0 ? { x: -0.25, class: "margin" } : { x: cx };
  return svg(
    "g",
    { class: `shape ${shape.kind}` },
    shape.name && svg("rect", { class: "area", x, y, width, height }),
    body(shape),
    shape.text && svg("text", { ...place, y: cy + BASELINE }, shape.text),
  );
}

/** Left and right go through all the shapes in their order, so that each can be reached. */
function nearest(board, from, [dx, dy], usable) {
  if (dx) return usable[usable.indexOf(from) + dx] ?? from;
  const [x, y] = centre(board.shapes[from]);
  const distance = (index) => {
    const [ox, oy] = centre(board.shapes[index]);
    const along = (oy - y) * dy;
    return along > 0.01 ? along + 3 * Math.abs(ox - x) : Infinity;
  };
  const best = usable.reduce((a, b) => (distance(b) < distance(a) ? b : a), from);
  return distance(best) < Infinity ? best : from;
}

/** `choose` is called with the index of a shape. `mark` says which can be, and are, chosen. */
export function drawBoard(board, choose, spare = 0) {
  const extent = (measure) => Math.max(0, ...board.shapes.map(measure));
  const left = extent(({ box, text }) => (box[0] < 0 ? 0.4 + 0.22 * text.length + spare : 0)) + 0.1;
  const width =
    left +
    Math.max(
      extent(({ box }) => box[0] + box[2]),
      1,
    ) +
    0.1;
  const height = extent(({ box }) => box[1] + box[3]) + 0.3;
  const shapes = board.shapes.map(drawShape);
  const badges = svg("g", { class: "badges" });
  const view = { viewBox: `${-left} -0.2 ${width} ${height}`, width: width * UNIT };
  const element = svg("svg", { class: "board", role: "group", ...view }, shapes, badges);
  if (choose) element.style.minWidth = `${width * 20}px`;
  let usable = [];

  function focus(index) {
    for (const other of usable) shapes[other].tabIndex = other === index ? 0 : -1;
    shapes[index].focus();
  }

  shapes.forEach((shape, index) => {
    if (!choose || !board.shapes[index].name) return;
    shape.setAttribute("role", "button");
    shape.setAttribute("aria-label", board.shapes[index].name);
    shape.addEventListener("click", () => choose(index));
    shape.addEventListener("keydown", (event) => {
      if (ARROWS[event.key]) focus(nearest(board, index, ARROWS[event.key], usable));
      else if (event.key === " " || event.key === "Enter") choose(index, event.key === "Enter");
      else return;
      event.preventDefault();
    });
  });

  function mark({ open, chosen, next, good, values }) {
    usable = [...open].sort((a, b) => a - b);
    const first = usable.find((index) => shapes[index] === document.activeElement) ?? usable[0];
    shapes.forEach((shape, index) => {
      const sets = { open, chosen, next, good };
      for (const name in sets) shape.classList.toggle(name, sets[name].has(index));
      if (!board.shapes[index].name) return;
      if (open.has(index)) shape.tabIndex = index === first ? 0 : -1;
      else if (shape !== document.activeElement) shape.removeAttribute("tabindex");
      shape.setAttribute("aria-pressed", chosen.has(index));
    });
    badges.replaceChildren(
      ...values.map(({ shape, text }) => {
        const own = board.shapes[shape];
        const [x, y] = [centre(own)[0], centre(own)[1] + BASELINE];
        if (own.box[0] < 0) return svg("text", { class: "beside", x: 0.15 - left, y }, text);
        if (own.kind === "token") return svg("text", { class: "inside", x, y }, text);
        if (own.kind === "line" && own.box[3] === 1 && board.shapes.some((s) => s.kind === "token"))
          return svg("text", { class: "between", x, y: y - 0.44 }, text);
        const corner = own.text || own.kind === "piece";
        return svg("text", corner ? { x: x + 0.22, y: y - 0.46 } : { x, y }, text);
      }),
    );
  }

  return { element, mark };
}
