// A table as a picture. Rows and columns count from 0 here; the layout knows what they mean.
// A tall table scrolls, and only the rows in view are drawn, so its cells keep their size.

import { html, put } from "./dom.js";

const LOST = [245, 166, 35];
const WON = [59, 110, 165];
const DRAWN = [154, 154, 154];
const RAMP = [[22, 37, 77], WON, [143, 195, 224], [228, 243, 248]];
const LOSSES = [[253, 232, 190], LOST, [150, 75, 0]];
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const [WIDEST, TALLEST_ROW, LEAST_FOR_TEXT, MOST_PIXELS] = [56, 26, 14, 8e6];

function shade(ramp, fraction) {
  const place = Math.min(fraction * (ramp.length - 1), ramp.length - 1.001);
  const [low, part] = [Math.floor(place), place % 1];
  return ramp[low].map((channel, i) => Math.round(channel + part * (ramp[low + 1][i] - channel)));
}

const shades = (ramp) => Array.from({ length: 256 }, (_, step) => shade(ramp, step / 255));
const [ABOVE, BELOW] = [shades(RAMP), shades(LOSSES)];

function colouring(top, scored) {
  return (cell) => {
    if (cell === "P" || cell === 0) return cell === 0 && scored ? DRAWN : LOST;
    if (cell === "D" || cell === "N") return cell === "D" ? DRAWN : WON;
    const step = Math.floor((255 * (Math.abs(cell) - 1)) / Math.max(top - 1, 1));
    return (cell < 0 ? BELOW : ABOVE)[step] ?? RAMP[3];
  };
}

/** `cells` are whole rows, the first of which starts `shift` pixels above the canvas. */
function paint(canvas, cells, columns, [across, down], shift, colour) {
  const rows = Math.ceil(cells.length / columns);
  const image = new ImageData(columns, rows);
  cells.forEach((cell, index) => {
    if (cell === null) return;
    image.data.set(colour(cell), 4 * index);
    image.data[4 * index + 3] = 255;
  });
  const small = Object.assign(html("canvas"), { width: columns, height: rows });
  small.getContext("2d").putImageData(image, 0, 0);
  const sharp = Math.max(devicePixelRatio, 2);
  Object.assign(canvas, { width: canvas.clientWidth * sharp, height: canvas.clientHeight * sharp });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
  pen.scale(sharp, sharp);
  pen.translate(0, -shift);
  pen.drawImage(small, 0, 0, columns * across, rows * down);
  if (Math.min(across, down) < 7) return;
  for (let y = 1; y < rows; y++) pen.clearRect(0, y * down - 0.5, columns * across, 1);
  for (let x = 1; x < columns; x++) pen.clearRect(x * across - 0.5, 0, 1, rows * down);
  if (Math.min(across, down) < LEAST_FOR_TEXT) return;
  const size = Math.min(down * 0.62, 16);
  const font = `${size}px system-ui, sans-serif`;
  Object.assign(pen, { font, textAlign: "center", textBaseline: "middle" });
  cells.forEach((cell, index) => {
    if (typeof cell !== "number" || `${cell}`.length * size * 0.55 > across) return;
    pen.fillStyle = colour(cell)[1] > 140 ? "#1d2433" : "#fff";
    const [x, y] = [index % columns, Math.floor(index / columns)];
    pen.fillText(cell, (x + 0.5) * across, (y + 0.53) * down);
  });
}

/** Names for some of the places from `first` up to `end`, at least `gap` pixels apart. */
function ticks(first, end, pixels, gap, name) {
  const steps = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);
  const step = steps.find((size) => size * pixels >= gap) ?? 1e6;
  const found = [];
  for (let place = Math.ceil(first / step) * step; place < end; place += step) {
    const tick = html("span", { title: name(place) }, name(place));
    tick.style.setProperty("--at", `${place * pixels}px`);
    found.push(tick);
  }
  return found;
}

function legend(cells, top, scored) {
  const entry = (kind, text) => html("span", {}, html("i", { class: kind }), text);
  const above = scored ? `wins, by up to ${top}` : `nim-values 1 to ${top}`;
  return html(
    "div",
    { class: "row legend" },
    entry("lost", "the player to move loses"),
    top ? entry("ramp", above) : entry("won", "wins"),
    cells.includes(scored ? 0 : "D") && entry("drawn", "a draw"),
  );
}

/** `cells` holds "P", "N", "D", nim-values, scores or null, row by row. */
export function heatMap({ cells, scored, columns, rowName, columnName, caption, describe, pick }) {
  const rows = Math.ceil(cells.length / columns);
  const top = cells.reduce((most, cell) => Math.max(Math.abs(cell) || 0, most), 0);
  const canvas = html("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": `${caption} The arrow keys and Enter choose a cell.`,
  });
  const [cursor, picture] = [
    html("div", { class: "cursor", hidden: true }),
    html("div", { class: "picture" }),
  ];
  const [heads, sides] = [
    html("div", { class: "axis across" }),
    html("div", { class: "axis down" }),
  ];
  const port = html(
    "div",
    { class: "port", onscroll: () => draw() },
    sides,
    put(picture, canvas, cursor),
  );
  const readout = html("span", { class: "readout", "aria-live": "polite" }, caption);
  const more = html("p", { class: "muted" }, "The map scrolls for more rows.");
  const map = html("div", { class: "map" }, heads, port, more);
  const [across, down] = [() => picture.clientWidth / columns, () => picture.clientHeight / rows];
  let at = null;

  function arrange() {
    const most = Math.max(innerHeight * 0.55, 220);
    const room = Math.min(map.clientWidth - sides.offsetWidth - 18, columns * WIDEST);
    const width = rows === columns ? Math.min(room, most) : room;
    const tall = (rows * width) / columns > most + 1;
    const row = Math.min(width / columns, tall ? TALLEST_ROW : WIDEST, MOST_PIXELS / rows);
    Object.assign(picture.style, { width: `${width}px`, height: `${rows * row}px` });
    canvas.style.height = port.style.height = `${Math.min(rows * row, most)}px`;
    port.style.overflowY = rows * row > most + 1 ? "scroll" : "visible";
    more.hidden = !(rows * row > most + 1);
    map.style.setProperty("--cell-width", `${width / columns}px`);
    map.style.setProperty("--cell-height", `${row}px`);
    const gap = 7 * columnName(columns - 1).length + 12;
    const fitting = Math.max(1, columns - Math.max(0, Math.ceil((gap - 30) / across()) - 1));
    put(heads, ticks(0, fitting, across(), gap, columnName));
    if (at !== null) point(at);
    draw();
  }

  function draw() {
    const first = Math.floor(port.scrollTop / down());
    const end = Math.min(rows, first + Math.ceil(port.clientHeight / down()) + 1);
    if (!(first < end)) return;
    const [shown, shift] = [
      cells.slice(first * columns, end * columns),
      port.scrollTop - first * down(),
    ];
    paint(canvas, shown, columns, [across(), down()], shift, colouring(top, scored));
    put(sides, ticks(first, end, down(), 22, rowName));
  }

  function point(index) {
    const [row, column] = [Math.floor((at = index) / columns), index % columns];
    cursor.hidden = false;
    const box = { left: column / columns, top: row / rows, width: 1 / columns, height: 1 / rows };
    for (const side in box) cursor.style[side] = `${100 * box[side]}%`;
    const lowest = (row + 1) * down() - port.clientHeight;
    port.scrollTop = Math.min(Math.max(port.scrollTop, lowest), row * down());
    put(readout, describe(index));
  }

  function under({ offsetX, offsetY }) {
    const within = (place, count) => Math.max(0, Math.min(Math.floor(place), count - 1));
    const row = within((offsetY + port.scrollTop) / down(), rows);
    return Math.min(row * columns + within(offsetX / across(), columns), cells.length - 1);
  }

  canvas.addEventListener("pointermove", (event) => {
    // A scroll under a pointer that rests is reported as a move too.
    if (event.movementX || event.movementY) put(readout, describe(under(event)));
  });
  canvas.addEventListener("pointerleave", () => put(readout, at === null ? caption : describe(at)));
  canvas.addEventListener("click", (event) => pick(under(event)));
  canvas.addEventListener("keydown", (event) => {
    const [y, x] = ARROWS[event.key] ?? [];
    if (event.key === "Enter" || event.key === " ") pick(at ?? 0);
    else if (y === undefined) return;
    else if (cells[at + y * columns + x] !== undefined) point(at + y * columns + x);
    event.preventDefault();
  });
  map.style.setProperty("--longest", `${rowName(rows - 1).length}ch`);
  // The readout is as wide as the map, and keeps its width while the map is arranged.
  new ResizeObserver(() => map.clientWidth && requestAnimationFrame(arrange)).observe(readout);
  return { element: html("div", {}, readout, map, legend(cells, top, scored)), point, arrange };
}
