// Elements are built from nodes and strings, never from markup, so that all text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return put(element, children);
}

/** Replaces the children. Lists are spread, and false, null and "" are left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const html = (name, attributes = {}, ...children) =>
  fill(document.createElement(name), attributes, children);

export const svg = (name, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const button = (text, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, text);

export const input = (attributes) =>
  html("input", { spellcheck: "false", autocapitalize: "off", autocomplete: "off", ...attributes });

export const field = (label, control, kind = "") =>
  html("label", { class: `field ${kind}` }, html("span", {}, label), control);

export function toggle(label, checked, change) {
  const box = input({ type: "checkbox", checked, onchange: () => change(box.checked) });
  return html("label", { class: "toggle" }, box, label);
}

export function form(attributes, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return html("form", { ...attributes, onsubmit }, children);
}

export const problem = (error) => html("pre", { class: "problem", role: "alert" }, error.message);

/** Text from grundy, in which indented lines are laws, lists and tables. */
export function prose(text) {
  const blocks = text.match(/(?:^ {2}.*\n?)+|^.+/gm) ?? [];
  return html(
    "div",
    { class: "prose" },
    blocks.map((block) =>
      block.startsWith("  ")
        ? html("pre", { tabindex: 0 }, block.replace(/^ {2}/gm, "").trimEnd())
        : html("p", {}, block),
    ),
  );
}

/** Scrolls as little as will show an answer, or its top if it is taller than the window. */
export function reveal(element) {
  const tall = element.getBoundingClientRect().height > innerHeight - 40;
  element.scrollIntoView({ block: tall ? "start" : "nearest" });
}

export function select(choices, chosen, change, attributes = {}) {
  const options = choices.map((text) => html("option", { selected: text === chosen }, text));
  const menu = html("select", { onchange: () => change(menu.value), ...attributes }, options);
  return menu;
}
