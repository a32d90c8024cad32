// Rules, their pattern and their law, side by side.

import { approve, forAnotherGame, misereOf, overruling, remember, waits } from "./address.js";
import { button, field, form, html, input, problem, prose, put, toggle } from "./dom.js";
import { drafts, keep } from "./drafts.js";
import { editor } from "./editor.js";
import { ask, cancel, cancelAll, catalogue } from "./jobs.js";
import { pattern } from "./pattern.js";

/** The state of the view in which rules were last typed, with its claim and its sliders. */
let latest;

const titleOf = (rules) => rules.match(/^def (.*):/m)?.[1] ?? rules.trim().split("\n")[0];

function verdictOf({ status, text, conditions = [], strategy = [] }) {
  const rest = text.replace(/^(Proved|Refuted|Unknown)\. /, "");
  const body = prose(rest.replace(/^(Strategy, from|Proof, with).*\n( {2}.*\n?)+/gm, ""));
  body.querySelector("pre")?.classList.toggle("law", /^.*\n {4}\S/.test(text));
  const section = (title, kind, items) =>
    items.length > 0 && [
      html("h3", {}, title),
      html(
        kind,
        {},
        items.map((item) => html("li", {}, item)),
      ),
    ];
  const steps = conditions.map((step) => [
    step.text,
    " ",
    html("span", { class: "muted" }, `(${step.by})`),
  ]);
  return [
    html("span", { class: `tag verdict ${status}` }, status),
    body,
    section(
      "Strategy, from a position that wins",
      "ul",
      strategy.map((line) => line.replaceAll("`", "")),
    ),
    section("Proof, with what checked each step", "ol", steps),
  ];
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
  const claim = input({ value: state.claim, "aria-label": "Your claim", class: "code" });
  const piles = input({ type: "number", min: 1, max: 8, value: state.piles ?? 3 });
  const pilesField = Object.assign(field("Piles", piles, "short"), { hidden: true });
  const code = editor(state.rules ?? "", edit, run);
  let shown;

  function save(fields) {
    if (!root.isConnected) return;
    remember("workbench", Object.assign(state, fields));
    if ("rules" in fields) approve(state.rules);
    if (state.rules === drafts()[0]) latest = state;
  }

  /** A verdict is about the question as it was asked, so it goes when any part of that changes. */
  function withdraw() {
    cancel("Proving");
    put(law);
  }

  function edit(rules) {
    withdraw();
    picture.classList.add("stale");
    keep(rules, state.rules);
    save({ rules, game: "", ...forAnotherGame(state) });
    misere.firstChild.checked = misereOf(state) ?? shown?.about.misere_by_rules ?? false;
  }

  function subject() {
    const misere = misereOf(state);
    const named = state.game && state.rules === undefined;
    return named ? { game: state.game, misere } : { rules: state.rules, misere };
  }

  const fail = (error) => code.markLine(error.line);

  async function run() {
    cancelAll(true);
    save({ rules: state.rules });
    const asked = subject();
    put(notice);
    put(law);
    code.markLine(0);
    try {
      const about = await ask("read", { ...asked, piles: Number(piles.value) }, "Reading");
      // Typing may have gone on meanwhile.
      const current = JSON.stringify(asked) === JSON.stringify(subject());
      if (current) save({ misere: overruling(about.misere, about.misere_by_rules) });
      const key = current && JSON.stringify(subject());
      shown = { about, key, ...pattern(asked, about, state, save, fail) };
      picture.classList.toggle("stale", !current);
      put(
        heading,
        html("h2", {}, `${about.name}(${about.names.join(", ")})`),
        html("p", { class: "muted" }, about.rules),
      );
      put(picture, shown.element);
      pilesField.hidden = !about.starred;
      misere.firstChild.checked = about.misere;
      claim.placeholder = `such as ${about.names.join(" ^ ")}${about.names.length > 1 ? "" : " % 3"} == 0`;
    } catch (error) {
      shown = null;
      picture.classList.remove("stale");
      put(notice, problem(error));
      put(heading);
      put(
        picture,
        html("p", { class: "muted empty" }, "The pattern appears once the rules can be read."),
      );
      fail(error);
    }
  }

  async function prove(text) {
    if (shown?.key !== JSON.stringify(subject())) await run();
    if (shown?.key !== JSON.stringify(subject())) return;
    save({ claim: claim.value });
    const own = {
      claim: text,
      values: Boolean(state.values),
      piles: shown.about.starred ? Number(piles.value) : null,
    };
    law.dataset.claim = text;
    put(law, html("p", { class: "muted" }, "Working. This can take up to a minute."));
    try {
      const verdict = await ask("prove", { ...subject(), ...own }, "Proving");
      put(law, verdictOf(verdict));
      if (verdict.counterexample) shown.jump(verdict.counterexample.map(BigInt));
    } catch (error) {
      put(law, problem(error));
      fail(error);
    }
  }

  const menu = html("select", { "aria-label": "Examples" });
  const listChoices = () => {
    const option = (name, value) => html("option", { value }, name);
    const typed = drafts().map((rules) => option(titleOf(rules).slice(0, 30), rules));
    put(
      menu,
      option("Examples…", ""),
      examples.map(({ name, rules }) => option(name, rules)),
      typed.length > 0 && html("optgroup", { label: "Typed here" }, typed),
    );
  };
  listChoices();
  code.element.addEventListener("input", listChoices);
  menu.addEventListener("change", () => {
    if (!menu.value) return;
    // A new entry in the history, so that Back returns to what was typed.
    history.pushState(null, "", location.href);
    cancelAll(true);
    approve(menu.value);
    workbench(root, { rules: menu.value });
  });
  const rerun = (fields) => {
    save(fields);
    if (!waits(state.rules)) run();
  };
  const misere = toggle("Misère", state.misere === "1", (on) =>
    rerun({ misere: overruling(on, shown?.about.misere_by_rules ?? false) }),
  );
  claim.addEventListener("input", () => law.dataset.claim && withdraw());
  piles.addEventListener("change", () => rerun({ piles: piles.value }));

  put(
    root,
    html(
      "div",
      { class: "columns bench" },
      html(
        "section",
        { class: "card rules-card" },
        html(
          "div",
          { class: "row" },
          html("h2", {}, "Rules"),
          html("span", { class: "gap" }),
          menu,
        ),
        state.rules === undefined &&
          html(
            "p",
            { class: "muted" },
            `This is the built-in game ${state.game}. Choose an example, or type rules of your own.`,
          ),
        code.element,
        notice,
        html(
          "div",
          { class: "row" },
          button("Run", run, { class: "primary", title: "Control and Enter" }),
          misere,
          pilesField,
        ),
      ),
      html(
        "section",
        { class: "card pattern-card", "aria-label": "The pattern" },
        heading,
        picture,
      ),
      html(
        "section",
        { class: "card law-card" },
        html("h2", {}, "The law"),
        html(
          "div",
          { class: "row" },
          button("Prove", () => prove(""), { class: "primary" }),
          toggle("for the nim-value, not just who loses", Boolean(state.values), (values) => {
            withdraw();
            save({ values });
          }),
        ),
        form(
          { class: "row" },
          () => claim.value.trim() && prove(claim.value),
          claim,
          html("button", {}, "Check my claim"),
        ),
        law,
      ),
    ),
  );
  if (!fromLink) return run();
  put(
    notice,
    html(
      "p",
      { class: "notice" },
      "These rules came with a link. Read them, and then press Run. They are interpreted, and never run as Python.",
    ),
  );
  put(picture, html("p", { class: "muted empty" }, "Nothing has been computed yet."));
}
