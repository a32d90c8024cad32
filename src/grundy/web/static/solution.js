// A verdict, and its written solution. The server sends that as a tree of plain pieces.

import { button, html, problem, prose, put, reveal } from "./dom.js";
import { ask } from "./jobs.js";

const TAGS = { strong: "strong", emphasis: "em", code: "code", name: "var", raised: "sup" };
const FORMATS = { Markdown: ".md", LaTeX: ".tex", Lean: ".lean" };
const SHORT = 40; // A longer formula may break at the end of a line.

function line(runs) {
  return runs.map(([maths, pieces]) => {
    const parts = pieces.map(([style, text]) => (TAGS[style] ? html(TAGS[style], {}, text) : text));
    const short = pieces.reduce((length, [, text]) => length + text.length, 0) < SHORT;
    return maths ? html("span", { class: short ? "maths whole" : "maths" }, parts) : parts;
  });
}

function block({ heading, line: text, items, rows, prose: wraps, verbatim }) {
  if (text) return html("p", {}, heading && html("strong", {}, `${heading} `), line(text));
  if (items)
    return html(
      "ul",
      {},
      items.map((item) => html("li", {}, line(item))),
    );
  if (!rows) return html("pre", { tabindex: 0 }, verbatim);
  const row = (cells, later) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(later ? "td" : "th", {}, line(cell))),
    );
  return html(
    "div",
    { class: "wide" },
    html("table", { class: wraps && "phrases" }, rows.map(row)),
  );
}

function downloads(question, name) {
  const said = html("div");
  async function download(suffix) {
    put(said);
    try {
      const { file } = await ask("write", { ...question, suffix }, "Writing");
      const href = URL.createObjectURL(new Blob([file], { type: "text/plain;charset=utf-8" }));
      html("a", { href, download: name.replace(/[^\w-]+/g, "_") + suffix }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      reveal(put(said, problem(error)));
    }
  }
  const buttons = Object.entries(FORMATS).map(([format, suffix]) =>
    button(format, () => download(suffix)),
  );
  return [
    html("div", { class: "row" }, html("span", { class: "muted" }, "Download"), buttons),
    said,
  ];
}

/** `question` has the fields that were sent to be proved. */
export function verdictOf({ status, text, law, solution, conditions = [] }, question, name) {
  const tag = html("span", { class: `tag verdict ${status}` }, status);
  const rest = text.replace(/^(Proved|Refuted|Unknown)\. /, "");
  if (!solution) return [tag, prose(rest)];
  const steps = conditions.map((step) =>
    html("li", {}, step.text, " ", html("span", { class: "muted" }, `(${step.by})`)),
  );
  return [
    tag,
    law &&
      html(
        "div",
        { class: "prose" },
        html("p", {}, rest.split("\n")[0]),
        html("pre", { class: "law" }, law),
      ),
    downloads(question, name),
    html(
      "article",
      { class: "solution", "aria-label": "The written solution" },
      solution.map(block),
    ),
    steps.length > 0 &&
      html("details", {}, html("summary", {}, "What the provers checked"), html("ol", {}, steps)),
  ];
}
