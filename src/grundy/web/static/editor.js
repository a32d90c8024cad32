// A code editor: a text area over a coloured copy of its text, with line numbers and a fault's mark.

import { html, put } from "./dom.js";

const INDENT = "    ";
const TOKEN =
  /(?<comment>#.*)|(?<string>"""[\s\S]*?(?:"""|$(?![\s\S]))|"[^"\n]*"?|'[^'\n]*'?)|(?<number>\b\d\w*)|(?<keyword>@\w+|\b(?:and|break|continue|def|elif|else|for|from|if|import|in|is|lambda|not|or|return|while|yield)\b)|\w+|[\s\S]/g;

/** The places of the bracket before the caret, and of its partner. */
function pairAt(tokens, caret) {
  const open = [];
  for (const { 0: token, index } of tokens) {
    if (/^[([{]$/.test(token)) open.push(index);
    else if (/^[)\]}]$/.test(token)) {
      const pair = [open.pop(), index];
      if (pair.includes(caret - 1)) return pair;
    }
  }
  return [];
}

function coloured(text, caret, faulty) {
  const tokens = [...text.matchAll(TOKEN)];
  const [lines, pair] = [[[]], pairAt(tokens, caret)];
  for (const { 0: token, groups, index } of tokens) {
    const kind = pair.includes(index) ? "paired" : Object.keys(groups).find((name) => groups[name]);
    token.split("\n").forEach((piece, later) => {
      if (later) lines.push([]);
      lines.at(-1).push(kind ? html("span", { class: kind }, piece) : piece);
    });
  }
  const kindOf = (number) => (number === faulty ? "code-line faulty" : "code-line");
  return lines.map((line, index) => html("div", { class: kindOf(index + 1) }, line));
}

const indented = (lines) => lines.map((line) => line && INDENT + line);
const dedented = (lines) => lines.map((line) => line.replace(/^(\t| {1,4})/, ""));

function commented(lines) {
  const all = lines.every((line) => /^\s*(#|$)/.test(line));
  return lines.map((line) =>
    all ? line.replace(/^(\s*)# ?/, "$1") : line.replace(/^\s*(?=\S)/, "$&# "),
  );
}

export function editor(text, changed, run) {
  const shown = html("div", { class: "coloured", "aria-hidden": "true" });
  const area = html("textarea", {
    "aria-label": "Rules. Tab indents; Escape and then Tab leaves; Control and Enter runs.",
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
  });
  let faulty = 0;
  let leaving = false;
  const paint = () => put(shown, coloured(area.value, area.selectionStart, faulty));
  // Unlike setting the value, this keeps the history for undo.
  const type = (typed) => document.execCommand(typed ? "insertText" : "delete", false, typed);

  /** Rewrites the lines that the selection touches, and keeps it on them. */
  function changeLines(change) {
    const { value, selectionStart: from, selectionEnd: to } = area;
    const start = value.slice(0, from).lastIndexOf("\n") + 1;
    const end = `${value}\n`.indexOf("\n", Math.max(from, to - 1));
    const old = value.slice(start, end);
    const lines = change(old.split("\n")).join("\n");
    if (lines === old) return;
    area.setSelectionRange(start, end);
    type(lines);
    const caret = Math.max(start, from + lines.length - old.length);
    if (from === to) area.setSelectionRange(caret, caret);
    else area.setSelectionRange(start, start + lines.length);
  }

  area.addEventListener("input", () => {
    faulty = 0;
    paint();
    changed(area.value);
  });
  for (const moved of ["keyup", "click"]) area.addEventListener(moved, paint);
  area.addEventListener("keydown", (event) => {
    const { key, shiftKey } = event;
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1);
    const [command, caret] = [
      event.ctrlKey || event.metaKey,
      area.selectionStart === area.selectionEnd,
    ];
    const tab = key === "Tab" && !leaving;
    if (key !== "Shift") leaving = key === "Escape";
    if (key === "Enter" && command) run();
    else if (key === "Enter") type(`\n${line.match(/^\s*/)[0]}${line.endsWith(":") ? INDENT : ""}`);
    else if (tab && caret && !shiftKey) type(INDENT);
    else if (tab) changeLines(shiftKey ? dedented : indented);
    else if (key === "Backspace" && caret && /^( {4})+$/.test(line)) changeLines(dedented);
    else if (key === "/" && command) changeLines(commented);
    else return;
    event.preventDefault();
  });

  area.value = text;
  paint();
  const element = html("div", { class: "editor" }, html("div", { class: "sheet" }, shown, area));
  return {
    element,
    markLine(number) {
      faulty = number;
      paint();
      const line = shown.querySelector(".faulty");
      if (line) element.scrollTo(0, line.offsetTop - element.clientHeight / 2);
    },
  };
}
