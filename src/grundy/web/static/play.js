// A game against the engine.

import { approve, forAnotherGame, link, misereOf, overruling, remember, waits } from "./address.js";
import { button, field, form, html, input, problem, prose, put, toggle } from "./dom.js";
import { ask } from "./jobs.js";
import { offered, stage } from "./stage.js";

const PAUSE_MS = 550;
const MOST_LISTED = 200;

function consent(root, state) {
  const start = () => {
    approve(state.rules);
    play(root, state);
  };
  put(
    root,
    html("h1", {}, "Rules from a link"),
    html(
      "p",
      { class: "muted" },
      "Read them first. They are interpreted, and never run as Python.",
    ),
    html("pre", { class: "card listing" }, state.rules),
    button("Play with these rules", start, { class: "primary" }),
  );
}

function moveList({ moves, complete }, overlays, act) {
  const listed = moves.filter((move) => !move.repeat);
  const entry = (move) =>
    button(
      [
        html("span", {}, move.text),
        overlays.hints && move.wins && html("b", { class: "tag" }, "wins"),
        overlays.values && move.value && html("code", {}, `*${move.value}`),
      ],
      () => act(move),
    );
  const more = !complete || listed.length > MOST_LISTED;
  return [
    html(
      "ul",
      { class: "moves" },
      listed.slice(0, MOST_LISTED).map((m) => html("li", {}, entry(m))),
    ),
    more && html("p", { class: "muted" }, "There are more moves. Type the one that you want."),
  ];
}

function prospect({ wins, draws }) {
  if (wins) return "You can win";
  return draws ? "A draw with best play" : "You lose against best play";
}

function headline({ ending, yours, offered: choices, analysis }, overlays) {
  const turn = choices ? "Keep one piece, and then move" : "Your move";
  const facts = [
    overlays.hints && analysis && prospect(analysis),
    overlays.values &&
      analysis &&
      (analysis.value ? `Nim-value ${analysis.value}` : "No nim-value"),
  ];
  return [
    html("strong", {}, ending ?? (yours ? turn : "grundy is thinking")),
    facts.map((fact) => fact && html("span", { class: "tag" }, fact)),
  ];
}

export function play(root, state) {
  if (waits(state.rules)) return consent(root, state);
  const [title, rules] = [html("h1", {}, state.game), html("p", { class: "rules" })];
  const status = html("div", { class: "status", role: "status" });
  const [table, moves, said] = [html("div"), html("div"), html("div", { "aria-live": "polite" })];
  const last = html("p", { class: "last", "aria-live": "polite" });
  const log = html("ol", { class: "log" });
  const typed = input({ "aria-label": "Type a move", placeholder: "or type a move" });
  const game = input({ value: state.game });
  const position = input({ value: state.position });
  let turn;
  let timer;
  let keyboard = false;

  function draw() {
    const act = (move) =>
      advance(move.step ? { steps: `${state.steps} ${move.step}` } : { typed: move.typed });
    const overlays = { hints: state.hints, values: state.values };
    document.title = `${turn.name} · grundy`;
    put(title, turn.name);
    put(rules, turn.rules, ` Whoever cannot move ${turn.misere ? "wins" : "loses"}.`);
    put(status, headline(turn, overlays)).toggleAttribute("data-over", Boolean(turn.ending));
    put(table, turn.offered ? offered(turn.offered, overlays, act) : stage(turn, overlays, act));
    const listed = turn.offered ? { moves: turn.offered, complete: true } : turn;
    put(
      moves,
      listed.moves
        ? moveList(listed, overlays, act)
        : html("p", { class: "muted" }, "None for now."),
    );
    const line = ({ yours, text }) => [html("b", {}, yours ? "You:" : "grundy:"), " ", text];
    put(
      log,
      turn.log.map((entry) => html("li", {}, line(entry))),
    );
    put(last, turn.log.slice(-1).map(line));
    log.scrollTop = log.scrollHeight;
    if (keyboard && document.activeElement === document.body) {
      (table.querySelector("[tabindex='0'], .offer") ?? moves.querySelector("button"))?.focus();
    }
  }

  async function advance(change = {}) {
    clearTimeout(timer);
    if (!root.isConnected) return;
    const analysis = Boolean(state.hints || state.values);
    const { game: name, rules: text, position: start, steps } = state;
    const misere = misereOf(state);
    const fields = { game: name, rules: text, position: start, second: Boolean(state.second) };
    try {
      turn = await ask("play", { ...fields, steps, misere, analysis, ...change }, "Thinking");
    } catch (error) {
      const stuck = turn && !turn.yours && !turn.ending;
      put(said, problem(error), stuck && button("Try again", () => advance({ reply: true })));
      return;
    }
    state.steps = turn.log.map((entry) => entry.step).join(" ");
    state.misere = overruling(turn.misere, turn.misere_by_rules);
    remember("play", state);
    misereBox.firstChild.checked = turn.misere;
    put(said, turn.said && prose(turn.said));
    if (change.typed) typed.value = "";
    draw();
    if (!turn.yours && !turn.ending) timer = setTimeout(() => advance({ reply: true }), PAUSE_MS);
  }

  function restart(change = {}) {
    if (state.rules === undefined && state.game !== game.value)
      Object.assign(state, { game: game.value }, forAnotherGame(state));
    Object.assign(state, { position: position.value, steps: "" }, change);
    advance();
  }

  function undo() {
    const own = turn?.log.findLastIndex((entry) => entry.yours) ?? -1;
    if (own >= 0)
      advance({
        steps: turn.log
          .slice(0, own)
          .map((entry) => entry.step)
          .join(" "),
      });
  }

  function overlay(name, label) {
    return toggle(label, Boolean(state[name]), (on) => {
      state[name] = on;
      advance();
    });
  }

  const actions = { h: () => advance({ ask: "hint" }), w: () => advance({ ask: "why" }), u: undo };
  const key = (label, letter) =>
    button(label, actions[letter], { "aria-keyshortcuts": letter, title: `Key: ${letter}` });
  const misereBox = toggle("Misère", false, (on) => restart({ misere: on ? "1" : "0" }));
  const study = () => {
    location.hash = link("workbench", {
      game: state.game,
      rules: state.rules,
      misere: state.misere,
    });
  };

  root.addEventListener("pointerdown", () => (keyboard = false));
  document.onkeydown = (event) => {
    keyboard = true;
    const typing = event.target.matches("input:not([type=checkbox])");
    const plain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (root.isConnected && plain && !typing) actions[event.key]?.();
  };
  put(
    root,
    title,
    rules,
    html(
      "div",
      { class: "columns playing" },
      html(
        "section",
        { class: "card stage", "aria-label": "The board" },
        status,
        last,
        table,
        html(
          "div",
          { class: "row tools" },
          [key("Hint", "h"), key("Why?", "w"), key("Undo", "u")],
          html("span", { class: "gap" }),
          [overlay("hints", "Winning moves"), overlay("values", "Nim-values")],
        ),
        said,
      ),
      html(
        "aside",
        {},
        html(
          "section",
          { class: "card" },
          html("h2", {}, "Moves"),
          moves,
          form(
            { class: "row" },
            () => advance({ typed: typed.value }),
            typed,
            html("button", {}, "Play"),
          ),
          log,
        ),
        form(
          { class: "card setup" },
          restart,
          html("h2", {}, "Start"),
          html(
            "div",
            { class: "row" },
            state.rules === undefined && field("Game", game),
            field("Position", position),
          ),
          html(
            "div",
            { class: "row" },
            toggle("grundy starts", Boolean(state.second), (second) => restart({ second })),
            misereBox,
          ),
          html(
            "div",
            { class: "row" },
            html("button", {}, "New game"),
            button("See the pattern", study),
          ),
        ),
      ),
    ),
  );
  return advance();
}
