// A game against the engine. `state` is the game on screen, and changes only when the server accepts.

import { approve, forAnotherGame, link, misereOf, overruling, remember, waits } from "./address.js";
import {
  button,
  field,
  form,
  html,
  input,
  problem,
  prose,
  put,
  reveal,
  select,
  toggle,
} from "./dom.js";
import { ask, cancel } from "./jobs.js";
import { offered, stage } from "./stage.js";

const PAUSE_MS = 550;
const MOST_LISTED = 200;

const muted = (text) => html("p", { class: "muted" }, text);
const row = (...children) => html("div", { class: "row" }, children);

function consent(root, state) {
  const start = () => {
    approve(state.rules);
    play(root, state);
  };
  put(
    root,
    html("h1", {}, "Rules from a link"),
    muted("Read them first. They are interpreted, and never run as Python."),
    html("pre", { class: "card listing" }, state.rules),
    button("Play with these rules", start, { class: "primary" }),
  );
}

function moveList({ moves, complete }, overlays, act) {
  if (!moves) return muted("None for now.");
  const listed = moves.filter((move) => !move.repeat);
  const entry = (move) =>
    button(
      [
        html("span", {}, move.text),
        overlays.hints &&
          move.wins &&
          html("b", { class: "tag" }, overlays.scored ? "best" : "wins"),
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
    more && muted("There are more moves. Type the one that you want."),
  ];
}

function prospect({ wins, draws, score }) {
  if (score !== null) return `From here, best play gains you ${score} on grundy`;
  if (wins) return "You can win";
  return draws ? "A draw with best play" : "You lose against best play";
}

function headline({ ending, yours, offered: choices, analysis, standing }, overlays, stopped) {
  const turn = choices ? "Keep one piece, and then move" : "Your move";
  const facts = [
    overlays.hints && analysis && prospect(analysis),
    overlays.values &&
      analysis &&
      (analysis.value ? `Nim-value ${analysis.value}` : "No nim-value"),
  ];
  return [
    html(
      "strong",
      {},
      ending ?? (yours ? turn : stopped ? "grundy has not moved" : "grundy is thinking"),
    ),
    standing && html("span", { class: "muted" }, standing),
    facts.map((fact) => fact && html("span", { class: "tag" }, fact)),
  ];
}

function rulesOf({ rules, goal }) {
  if (rules.length === 1) return `${rules[0].text} ${goal}`;
  const each = rules.map(({ name, text }) => html("p", {}, html("b", {}, `${name}: `), text));
  return [each, html("p", {}, `Move in any one part. ${goal}`)];
}

/** The form for a new game. Once a game is under way, it waits for its button. */
function setup(state, isUnderWay, start) {
  const [game, position] = [input({ value: state.game }), input({ value: state.position })];
  const [note, players] = [html("div"), html("div", { class: "row" })];
  let wanted = {};

  function submit() {
    const other = state.rules === undefined && game.value.trim() !== state.game;
    // The start of one game seldom suits another, so the server then chooses one.
    const kept =
      other &&
      game.value.split(":")[0] !== state.game.split(":")[0] &&
      position.value === state.position;
    const named = other && { game: game.value, first: "", ...forAnotherGame(state) };
    start({ ...named, position: kept ? "" : position.value, ...wanted, steps: "" });
  }

  function choose(fields) {
    Object.assign(wanted, fields);
    if (isUnderWay())
      put(note, muted("This game goes on. New game starts one with these settings."));
    else submit();
  }

  const second = toggle("grundy starts", Boolean(state.second), (on) => choose({ second: on }));
  const misere = toggle("Misère", false, (on) => choose({ misere: on ? "1" : "0" }));
  const study = () => {
    const { game, rules, misere, first } = state;
    location.hash = link("workbench", { game, rules, misere, first });
  };
  return {
    element: form(
      { class: "card setup" },
      submit,
      html("h2", {}, "Start"),
      row(state.rules === undefined && field("Game", game), field("Position", position)),
      row(second, misere, players),
      note,
      row(html("button", {}, "New game"), button("See the pattern", study)),
    ),
    /** Shows the settings of the game that has just begun. */
    begun(turn) {
      [game.value, position.value, wanted] = [state.game ?? "", state.position, {}];
      [second.firstChild.checked, misere.firstChild.checked] = [Boolean(state.second), turn.misere];
      const menu = select(turn.players, state.first, (first) => choose({ first }));
      put(players, turn.players.length > 0 && field("First", menu));
      put(note);
    },
    refuse: (error) => reveal(put(note, problem(error))),
  };
}

export function play(root, state) {
  if (waits(state.rules)) return consent(root, state);
  const [title, rules] = [html("h1", {}, state.game), html("div", { class: "rules" })];
  const status = html("div", { class: "status", role: "status" });
  const [table, moves, said] = [html("div"), html("div"), html("div", { "aria-live": "polite" })];
  const last = html("p", { class: "last", "aria-live": "polite" });
  const [log, refused] = [html("ol", { class: "log" }), html("div")];
  const typed = input({ "aria-label": "Type a move", placeholder: "or type a move" });
  const start = setup(state, () => Boolean(state.steps), restart);
  let turn;
  let timer;
  let keyboard = false;
  // Whether a change is on its way; and what was asked meanwhile, which waits for the person's turn.
  let changing = false;
  let later = null;

  const overlays = () => ({
    hints: state.hints,
    values: state.values,
    scored: turn.analysis?.score != null,
  });
  const grundyIsDue = () => turn && !turn.yours && !turn.ending;

  function draw() {
    const act = (move) =>
      decide(move.step ? { steps: `${state.steps} ${move.step}` } : { typed: move.typed });
    document.title = `${turn.name} · grundy`;
    put(title, turn.name);
    put(rules, rulesOf(turn));
    put(status, headline(turn, overlays())).toggleAttribute("data-over", Boolean(turn.ending));
    put(table, (turn.offered ? offered : stage)(turn, overlays(), act));
    put(
      moves,
      moveList(turn.offered ? { moves: turn.offered, complete: true } : turn, overlays(), act),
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

  const complain = (error) => reveal(put(said, problem(error)));

  /** Asks for the state with these changes. `extra` is for this one question. */
  async function advance(change = {}, extra = {}, refuse = complain) {
    clearTimeout(timer);
    if (!root.isConnected) return;
    const next = { ...state, ...change };
    const { game, rules, position, first, steps } = next;
    const options = {
      misere: misereOf(next),
      second: Boolean(next.second),
      analysis: Boolean(next.hints || next.values),
    };
    const isNew = "position" in change || !turn;
    changing = !extra.ask;
    put(refused);
    try {
      turn = await ask(
        "play",
        { game, rules, position, first, steps, ...options, ...extra },
        "Thinking",
      );
    } catch (error) {
      [changing, later] = [false, null];
      refuse(error);
      if (!grundyIsDue()) return;
      put(status, headline(turn, overlays(), true));
      said.append(button("Let grundy move", () => advance({}, { reply: true })));
      return;
    }
    changing = false;
    // A game that is left has its own entry in the history, so that Back restores it.
    if ("position" in change && state.steps) history.pushState(null, "", location.href);
    Object.assign(state, next, {
      game: turn.game || undefined,
      position: turn.position,
      steps: turn.log.map((entry) => entry.step).join(" "),
      misere: overruling(turn.misere, turn.misere_by_rules),
    });
    remember("play", state);
    if (isNew) start.begun(turn);
    if (extra.typed) typed.value = "";
    put(said, turn.said && prose(turn.said));
    draw();
    if (turn.said) reveal(said);
    else if ("position" in change || extra.typed) reveal(status);
    if (grundyIsDue()) timer = setTimeout(() => advance({}, { reply: true }), PAUSE_MS);
    else if (later) {
      const waiting = later;
      later = null;
      waiting();
    }
  }

  /** A move is for the position on screen, so a second one cannot follow before the answer. */
  function decide({ steps, typed: text }, refuse) {
    if (changing || !turn?.yours) return;
    if (steps) advance({ steps });
    else advance({}, { typed: text }, refuse);
  }

  function inquire(question) {
    if (changing || grundyIsDue()) later = () => inquire(question);
    else advance({}, { ask: question });
  }

  function restart(change) {
    later = null;
    cancel("Thinking");
    advance(change, {}, start.refuse);
  }

  function undo() {
    const own = turn?.log.findLastIndex((entry) => entry.yours) ?? -1;
    if (changing && turn?.yours) later = undo;
    else if (own >= 0)
      advance({
        steps: turn.log
          .slice(0, own)
          .map((entry) => entry.step)
          .join(" "),
      });
  }

  function overlay(name, label) {
    const show = () => (changing ? (later = show) : advance());
    return toggle(label, Boolean(state[name]), (on) => {
      state[name] = on;
      show();
    });
  }

  const actions = { h: () => inquire("hint"), w: () => inquire("why"), u: undo };
  const key = (label, letter) =>
    button(label, actions[letter], { "aria-keyshortcuts": letter, title: `Key: ${letter}` });
  const submit = () =>
    typed.value.trim() &&
    decide({ typed: typed.value }, (error) => reveal(put(refused, problem(error))));

  root.addEventListener("pointerdown", () => (keyboard = false));
  // The second click of a double click would land on the next position.
  for (const choices of [table, moves])
    choices.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  document.onkeydown = (event) => {
    keyboard = true;
    const typing = event.target.matches("input:not([type=checkbox]), select");
    const plain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (root.isConnected && plain && !typing) actions[event.key]?.();
  };
  const tools = html(
    "div",
    { class: "row tools" },
    [key("Hint", "h"), key("Why?", "w"), key("Undo", "u")],
    html("span", { class: "gap" }),
    [overlay("hints", "Winning moves"), overlay("values", "Nim-values")],
  );
  const listing = html(
    "section",
    { class: "card" },
    html("h2", {}, "Moves"),
    moves,
    form({ class: "row" }, submit, typed, html("button", {}, "Play")),
    refused,
    log,
  );
  const board = html(
    "section",
    { class: "card stage", "aria-label": "The board" },
    status,
    last,
    table,
    tools,
    said,
  );
  put(
    root,
    title,
    rules,
    html("div", { class: "columns playing" }, board, html("aside", {}, listing, start.element)),
  );
  return advance();
}
