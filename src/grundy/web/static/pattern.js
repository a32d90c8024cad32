// The heat map of a game, its controls, and the reason for one position.

import { button, field, form, html, input, problem, prose, put, reveal, select } from "./dom.js";
import { heatMap } from "./heatmap.js";
import { ask } from "./jobs.js";
import { layouts } from "./layouts.js";

const VERDICTS = { P: "loses", N: "wins", D: "draws" };

/**
 * `subject` has the fields that name the game, and `about` is what the server read in them.
 * The workbench gives its settings as `view`, and hears of new ones and of faults.
 */
export function pattern(subject, about, view, { save, fail, playLink }) {
  const layout = layouts[about.map]?.(about, view, change);
  const [controls, picture] = [html("div", { class: "row controls" }), html("div")];
  const [reason, title] = [html("div", { class: "why" }), html("h3")];
  const typed = input({
    value: view.cell,
    "aria-label": "Position",
    placeholder: `any position: ${about.signature}`,
  });
  const play = html("a", { class: "button primary", hidden: true }, "Play from here");
  const measure = about.values === "score" ? "scores" : "values";
  const showsValues = () => about.values && view.show !== "outcomes";
  let table;
  let map;

  function draw() {
    const [values, outcomes] = [table[measure], table.outcomes].map((rows) => rows?.flat(Infinity));
    const describe = (index) => {
      const value = values?.[index] == null ? "" : `, ${measure.slice(0, -1)} ${values[index]}`;
      const verdict = VERDICTS[outcomes[index]] ?? "not a position";
      return `${layout.title(layout.positionAt(index))}: ${verdict}${value}`;
    };
    const [grid, valued] = [layout.grid(), showsValues() && values];
    map = heatMap({
      ...grid,
      cells: valued ? values.map((value, i) => value ?? outcomes[i]) : outcomes,
      scored: valued && measure === "scores",
      caption: `${grid.caption} Choose a cell to see why.`,
      describe,
      pick: (index) => explain(layout.positionAt(index), true),
    });
    put(picture, map.element);
    map.arrange();
    pointAt(view.cell);
  }

  function pointAt(position) {
    const index = map && position ? layout.indexOf(position) : null;
    if (index !== null) map.point(index);
  }

  async function load() {
    picture.classList.add("stale");
    table = map = null;
    try {
      table = await ask(layout.question, { ...subject, ...layout.fields() }, "Computing the table");
      draw();
    } catch (error) {
      if (error.line) put(picture, html("p", { class: "muted empty" }, "The rules have a fault."));
      else put(picture, problem(error), button("Try again", load));
      fail(error);
    }
    picture.classList.remove("stale");
  }

  async function explain(position, inView) {
    change({ cell: (typed.value = position) }, null);
    pointAt(position);
    put(title, layout?.title(position) ?? position);
    put(reason);
    Object.assign(play, { hidden: false, href: playLink(position) });
    try {
      const { text } = await ask("solve", { ...subject, position, explain: true }, "Solving");
      put(reason, prose(text));
    } catch (error) {
      play.hidden = true;
      put(reason, problem(error));
    }
    if (inView) reveal(cell);
  }

  /** `reload` is true for another table, and null if the picture stays as it is. */
  function change(fields, reload) {
    save(Object.assign(view, fields));
    if (reload) load();
    else if (table && reload !== null) draw();
  }

  function drawControls() {
    const shown = showsValues() ? measure : "outcomes";
    const menu = select([measure, "outcomes"], shown, (show) => change({ show }), {
      disabled: !about.values,
    });
    put(controls, field("Show", menu, "short"), layout.controls());
  }

  /** Brings a position into the map, and explains it. */
  function jump(position) {
    const settings = layout?.indexOf(position) === null && layout.around(position);
    if (settings) {
      change(settings, true);
      drawControls();
    }
    explain(position, false);
  }

  // With the rules as they stand in the editor when it is followed, so that no edit is lost.
  play.addEventListener("click", () => (play.href = playLink(view.cell)));
  const cell = html(
    "div",
    { class: "reason" },
    html("div", { class: "row" }, title, html("span", { class: "gap" }), play),
    reason,
  );
  const submit = () => typed.value.trim() && explain(typed.value.trim(), true);
  const asking = form({ class: "row asking" }, submit, typed, html("button", {}, "Solve"));
  if (layout) {
    drawControls();
    load();
  } else
    put(picture, html("p", { class: "muted" }, "These positions have no map. Type one below."));
  if (view.cell) explain(view.cell, false);
  return {
    element: html("div", {}, html("div", { class: "mapped" }, controls, picture), cell, asking),
    jump,
  };
}
