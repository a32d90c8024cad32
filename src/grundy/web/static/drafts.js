// Rules that were typed here, the latest first. The browser keeps them for every tab.

const KEY = "drafts";
const MOST = 30;

export function drafts() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]").filter((text) => typeof text === "string");
  } catch {
    return [];
  }
}

/** An edit takes the place of the text that it was made in, and of no other. */
export function keep(rules, edited) {
  const others = drafts().filter((text) => text !== edited && text !== rules);
  const kept = rules.trim() ? [rules, ...others] : drafts();
  localStorage.setItem(KEY, JSON.stringify(kept.slice(0, MOST)));
}
