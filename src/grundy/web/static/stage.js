// The boards of one turn, and how clicks on them add up to a move.

import { drawBoard } from "./board.js";
import { button, html, put } from "./dom.js";

function figures(panels, drawn, named) {
  const caption = ({ game, part, parts }) => (parts > 1 ? game : `${game}, part ${part}`);
  return panels.map((panel, number) =>
    html(
      "figure",
      {},
      drawn[number]?.element ?? html("div", { class: "bare" }, panel.title),
      named && html("figcaption", {}, named === "game" ? panel.game : caption(panel)),
    ),
  );
}

/** `act` gets {step} for a listed move, or {typed} for one that the server must judge. */
export function stage({ panels, moves = [], analysis, complete, ending }, overlays, act) {
  const confirm = html("div", { class: "confirm" });
  const active = moves.length > 0;
  const spare = overlays.values ? 1 : 0;
  let at = 0;
  let chosen = new Set();
  let objection = "";
  const boards = panels.map(
    ({ board }, number) =>
      board && drawBoard(board, (shape, sure) => choose(number, shape, sure), spare),
  );

  const holds = (way) =>
    [...chosen].every((shape, i) =>
      panels[at].board.ordered ? way[i] === shape : way.includes(shape),
    );
  const inPanel = (number) => moves.filter((move) => move.panel === number);
  const fitting = () => inPanel(at).filter((move) => move.ways.some(holds));
  const isExact = (move) => move.ways.some((way) => way.length === chosen.size && holds(way));

  function offers() {
    const { board, part } = panels[at];
    if (!chosen.size) return [];
    if (!board.verb) {
      const exact = fitting().filter(isExact);
      return exact.filter((move, i) => exact.findIndex(({ text }) => text === move.text) === i);
    }
    const words = [...chosen].sort((a, b) => a - b).map((shape) => board.shapes[shape].word);
    const text = `Turn ${chosen.size === 1 ? "this coin" : `these ${chosen.size} coins`}`;
    return [{ text, typed: `part ${part} ${board.verb} ${words.join(" ")}` }];
  }

  /** Why these shapes are no part of a move. */
  function reasonAgainst(shapes) {
    if (!active) return ending ? "The game is over." : "It is grundy's turn.";
    const { board } = panels[at];
    const [first, ...others] = shapes.map((shape) => `“${board.shapes[shape].name}”`);
    const kind = complete ? "No move" : "No listed move";
    if (!others.length) return `${kind} ${board.ordered ? "starts at" : "uses"} ${first}.`;
    return `${kind} ${board.ordered ? `goes from ${first} to` : `uses ${first} with`} ${others.join(" and ")}.`;
  }

  function choose(number, shape, sure) {
    if (number !== at) [at, chosen] = [number, new Set()];
    if (sure && chosen.has(shape) && offers().length === 1) return act(offers()[0]);
    if (!chosen.delete(shape)) chosen.add(shape);
    objection = "";
    if (!active || (!panels[at].board.verb && !fitting().length)) {
      objection = reasonAgainst([...chosen]);
      // The click may start another move, but does not complete one.
      chosen = new Set([shape]);
      if (!fitting().length) chosen = new Set();
      else if (panels[at].board.ordered && !fitting().some(isExact)) objection = "";
    } else if (!panels[at].board.verb && offers().length === 1 && fitting().every(isExact)) {
      return act(offers()[0]);
    }
    update();
  }

  function marks(number) {
    const { shapes, verb, ordered } = panels[number].board;
    const own = number === at && chosen.size > 0;
    const ways = (list) => list.flatMap((move) => move.ways.filter((way) => !own || holds(way)));
    const free = shapes.flatMap((shape, index) => (shape.word && active ? [index] : []));
    const winning = overlays.hints ? ways(inPanel(number).filter((move) => move.wins)) : [];
    // Marks for moves of several clicks would run together, so then only one move is shown.
    const apart = !verb && winning.every((way) => way.length === 1);
    const open = inPanel(number).flatMap((move) =>
      move.ways.map((way) => (ordered ? way[0] : way)),
    );
    const next = own && !verb ? ways(inPanel(number)).flat() : [];
    const single = inPanel(number).flatMap(({ ways: all, value }) =>
      all
        .filter((way) => way.length === 1 && value && !verb)
        .map(([shape]) => ({ shape, text: value })),
    );
    const badges = (analysis?.badges ?? []).filter((badge) => badge.panel === number);
    return {
      open: new Set(verb ? free : [...open.flat(), ...next]),
      chosen: own ? chosen : new Set(),
      next: new Set(next),
      good: new Set(apart ? winning.flat() : winning[0]),
      values: overlays.values
        ? [...single, ...badges.map(({ shape, value }) => ({ shape, text: `*${value}` }))]
        : [],
    };
  }

  function clear() {
    [chosen, objection] = [new Set(), ""];
    update();
  }

  function update() {
    boards.forEach((board, number) => board?.mark(marks(number)));
    const prompts = new Set(
      panels.map(({ board }) => board?.prompt ?? "Choose a move from the list."),
    );
    const numbered =
      overlays.values &&
      moves.some(
        (move) =>
          move.value &&
          !panels[move.panel].board?.verb &&
          move.ways.some((way) => way.length === 1),
      );
    put(
      confirm,
      objection && html("p", { class: "objection", role: "alert" }, objection),
      offers().map((move) => button(move.text, () => act(move), { class: "primary" })),
      active && !offers().length && html("p", { class: "muted" }, [...prompts].join(" ")),
      numbered &&
        !chosen.size &&
        html("p", { class: "muted" }, "A plain number is the nim-value that its move leaves."),
      chosen.size > 0 && button("Clear", clear, { class: "quiet" }),
    );
  }

  if (panels.length) update();
  const onkeydown = (event) => event.key === "Escape" && clear();
  return html(
    "div",
    { onkeydown },
    html("div", { class: "boards" }, figures(panels, boards, panels.length > 1)),
    confirm,
  );
}

/** The positions of an offer, one of which is to be kept; and the other parts of a sum. */
export function offered({ offered: choices, others }, overlays, act) {
  const piece = ({ title, board }) => (board ? drawBoard(board).element : title);
  return html(
    "div",
    { class: "boards" },
    choices.map((choice) =>
      button([choice.panels.map(piece), html("span", {}, choice.text)], () => act(choice), {
        class: `offer ${overlays.hints && choice.wins ? "winner" : ""}`,
      }),
    ),
    figures(
      others,
      others.map(({ board }) => board && drawBoard(board)),
      "game",
    ),
  );
}
