// The address holds the state of a view: #view?name=value&...

import { drafts } from "./drafts.js";

const approved = new Set();

export function current() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { view, state: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(view, state) {
  const set = Object.entries(state).filter(([, value]) => value || value === 0);
  return `#${view}?${new URLSearchParams(set.map(([name, v]) => [name, v === true ? 1 : v]))}`;
}

export const remember = (view, state) => history.replaceState(null, "", link(view, state));

/** Rules that arrive by a link go nowhere until the reader has said so. */
export const approve = (rules) => approved.add(rules);
export const waits = (rules) =>
  rules !== undefined && !approved.has(rules) && !drafts().includes(rules);

// The state has `misere` only while it overrules the game: "1", or "0" for normal play.
export const misereOf = (state) => (state.misere ? state.misere === "1" : null);
export const overruling = (misere, own) => (misere === own ? "" : misere ? "1" : "0");

/** Normal play that was asked of one misère game is not forced on the next. */
export const forAnotherGame = (state) => ({ misere: state.misere === "1" ? "1" : "" });
