// Rules, their pattern and their law, side by side.
// `state` is the question as it stands. A result is shown only while it is about that question.

import { approve, forAnotherGame, link, misereOf, overruling, remember, waits } from "./address.js";
import { button, field, form, html, input, problem, put, reveal, select, toggle } from "./dom.js";
import { drafts, keep } from "./drafts.js";
import { editor } from "./editor.js";
import { ask, cancel, cancelAll, catalogue } from "./jobs.js";
import { pattern } from "./pattern.js";
import { verdictOf } from "./solution.js";

/** The state of the view in which rules were last typed, with its claim and its settings. */
let latest;
/** These settings of the map belong to one game, and do not pass to other rules. */
const OF_ONE_GAME = { from: "", size: "", cell: "", first: "" };
const INTERPRETED = "They are interpreted, and never run as Python.";

const titleOf = (rules) => rules.match(/^def (.*):/m)?.[1] ?? rules.trim().split("\n")[0];
const muted = (text, kind = "") => html("p", { class: `muted ${kind}` }, text);

function examplesMenu(root, examples) {
  const menu = html("select", { "aria-label": "Examples" });
  const option = (name, value) => html("option", { value }, name);
  function list() {
    const typed = drafts().map((rules) => option(titleOf(rules).slice(0, 30), rules));
    put(
      menu,
      option("Examples…", ""),
      examples.map(({ name, rules }) => option(name, rules)),
      typed.length > 0 && html("optgroup", { label: "Typed here" }, typed),
    );
  }
  menu.addEventListener("change", () => {
    if (!menu.value) return;
    // A new entry in the history, so that Back returns to what was typed.
    history.pushState(null, "", location.href);
    cancelAll(true);
    approve(menu.value);
    workbench(root, { rules: menu.value });
  });
  list();
  return { menu, list };
}

export async function workbench(root, state) {
  document.title = "Workbench · grundy";
  const { examples } = await catalogue();
  const fromLink = waits(state.rules);
  if (state.rules === undefined && !state.game) {
    const rules = drafts()[0] ?? examples[1].rules;
    Object.assign(state, latest?.rules === rules ? latest : { rules });
  }
  const [notice, heading] = [html("div"), html("div", { class: "subject" })];
  const [picture, law] = [html("div"), html("div", { class: "law-result", "aria-live": "polite" })];
  const [choices, scope] = [html("div", { class: "row" }), html("div", { class: "row" })];
  const builtIn = muted(
    `This is the built-in game ${state.game}. Choose an example, or type rules of your own.`,
  );
  const patternCard = html("section", { class: "card pattern-card", "aria-label": "The pattern" });
  const claim = input({ value: state.claim, "aria-label": "Your claim", class: "code" });
  const code = editor(state.rules ?? "", edit, run);
  const choice = examplesMenu(root, examples);
  let shown;

  function subject() {
    const named = state.game && state.rules === undefined;
    const game = named ? { game: state.game } : { rules: state.rules };
    return {
      ...game,
      misere: misereOf(state),
      first: state.first || null,
      piles: Number(state.piles || 3),
    };
  }

  const isCurrent = (asked) => JSON.stringify(asked) === JSON.stringify(subject());

  function save(fields) {
    if (!root.isConnected) return;
    remember("workbench", Object.assign(state, fields));
    if ("rules" in fields) approve(state.rules);
    if (state.rules === drafts()[0]) latest = state;
  }

  /** A verdict is about the question as it was asked, so it goes when any part of that changes. */
  function withdraw() {
    cancel("Proving");
    cancel("Writing");
    put(law);
  }

  function edit(rules) {
    cancelAll(true);
    withdraw();
    put(notice);
    keep(rules, state.rules);
    save({ rules, game: "", ...OF_ONE_GAME, ...forAnotherGame(state) });
    choice.list();
    builtIn.hidden = true;
    patternCard.classList.add("outdated");
    misere.firstChild.checked = misereOf(state) ?? shown?.about.misere_by_rules ?? false;
    if (shown) shown.asked = null;
  }

  function fail(error) {
    if (!error.line) return;
    code.markLine(error.line);
    reveal(put(notice, problem(error)));
  }

  function rerun(fields) {
    save(fields);
    if (!waits(state.rules)) run();
  }

  function drawOptions({ starred, players, player, values, names, map }) {
    const piles = input({ type: "number", min: 1, max: 8, value: state.piles || 3 });
    piles.addEventListener("change", () => rerun({ piles: piles.value, from: "", cell: "" }));
    const setting = (label, checked, fields) =>
      toggle(label, checked, (on) => {
        withdraw();
        save(fields(on));
      });
    put(
      choices,
      starred && field("Piles", piles, "short"),
      players.length > 0 &&
        field(
          "To move",
          select(players, player, (first) => rerun({ first })),
          "short",
        ),
    );
    put(
      scope,
      values &&
        setting(`for the ${values}, not just who loses`, Boolean(state.values), (on) => ({
          values: on,
        })),
      starred && setting("any number of piles", !state.fixed, (on) => ({ fixed: !on })),
    );
    const sample =
      names.length > 1
        ? names.join(" ^ ")
        : `${map === "numbers" ? names[0] : `len(${names[0]})`} % 3`;
    claim.placeholder = `such as ${starred ? `nim_sum(${starred})` : sample} == 0`;
  }

  async function run() {
    cancelAll(true);
    save({ rules: state.rules });
    put(notice);
    put(law);
    code.markLine(0);
    try {
      const about = await ask("read", subject(), "Reading");
      save({ misere: overruling(about.misere, about.misere_by_rules) });
      const [asked, { from, size, cell, width, show }] = [subject(), state];
      const playLink = (position) => {
        const { game, rules, misere, first } = state;
        return link("play", { game, rules, position, misere, first });
      };
      const own = { save: (view) => shown?.asked === asked && save(view), fail, playLink };
      shown = { about, asked, ...pattern(asked, about, { from, size, cell, width, show }, own) };
      put(heading, html("h2", {}, `${about.name}(${about.signature})`), muted(about.rules));
      put(picture, shown.element);
      misere.firstChild.checked = about.misere;
      drawOptions(about);
    } catch (error) {
      shown = null;
      put(heading);
      put(picture, muted("The pattern appears once the rules can be read.", "empty"));
      code.markLine(error.line);
      reveal(put(notice, problem(error)));
    }
    patternCard.classList.remove("outdated");
  }

  async function prove(text) {
    if (!isCurrent(shown?.asked)) await run();
    if (!isCurrent(shown?.asked)) return;
    const { about, asked } = shown;
    const values = Boolean(state.values && about.values);
    const piles = about.starred && state.fixed ? asked.piles : null;
    const question = { ...asked, claim: text, values, piles };
    law.dataset.claim = text;
    put(law, muted("Working. This can take up to a minute."));
    try {
      const verdict = await ask("prove", question, "Proving");
      put(law, verdictOf(verdict, question, about.name));
      if (verdict.position) shown.jump(verdict.position);
    } catch (error) {
      put(law, problem(error));
      code.markLine(error.line);
    }
    reveal(law);
  }

  // On a narrow screen the map is above the verdict, and must not push that out of view.
  let above = 0;
  new ResizeObserver(() => {
    const [{ top }, height] = [law.getBoundingClientRect(), patternCard.offsetHeight];
    const wasInView = top - (height - above) < innerHeight;
    if (
      law.dataset.claim &&
      law.firstChild &&
      wasInView &&
      law.parentNode.contains(document.activeElement)
    )
      reveal(law);
    above = height;
  }).observe(patternCard);

  const misere = toggle("Misère", state.misere === "1", (on) =>
    rerun({ misere: overruling(on, shown?.about.misere_by_rules ?? false) }),
  );
  claim.addEventListener("input", () => {
    if (law.dataset.claim) withdraw();
    save({ claim: claim.value });
  });
  builtIn.hidden = state.rules !== undefined;

  const row = (...children) => html("div", { class: "row" }, children);
  const rulesCard = html(
    "section",
    { class: "card rules-card" },
    row(html("h2", {}, "Rules"), html("span", { class: "gap" }), choice.menu),
    builtIn,
    code.element,
    notice,
    row(button("Run", run, { class: "primary", title: "Control and Enter" }), misere, choices),
  );
  const lawCard = html(
    "section",
    { class: "card law-card" },
    html("h2", {}, "The law"),
    row(
      button("Prove", () => prove(""), { class: "primary" }),
      scope,
    ),
    form(
      { class: "row" },
      () => claim.value.trim() && prove(claim.value),
      claim,
      html("button", {}, "Check my claim"),
    ),
    law,
  );
  put(
    patternCard,
    muted("The rules have changed. Run shows their pattern.", "empty changed"),
    heading,
    picture,
  );
  put(root, html("div", { class: "columns bench" }, rulesCard, patternCard, lawCard));
  if (!fromLink) return run();
  const warning = `These rules came with a link. Read them, and then press Run. ${INTERPRETED}`;
  put(notice, html("p", { class: "notice" }, warning));
  put(picture, muted("Nothing has been computed yet.", "empty"));
}
