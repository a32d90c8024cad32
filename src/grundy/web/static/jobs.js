// Questions to the server. It stops a job when we hang up.

const running = new Map();
const bar = document.getElementById("busy");
const QUIET_MS = 350;

function showBusy() {
  const slow = [...running.values()].filter((job) => job.slow);
  bar.hidden = !slow.length;
  document.getElementById("doing").textContent = slow.map((job) => job.doing).join(", ") + "…";
  document.body.toggleAttribute("data-busy", running.size > 0);
}

export function cancelAll(silently) {
  for (const job of running.values()) {
    job.silent = silently;
    job.control.abort();
  }
}

document.getElementById("cancel").addEventListener("click", () => cancelAll(false));

/** The job's promise then never settles. */
export function cancel(doing) {
  const job = running.get(doing);
  if (job) {
    job.silent = true;
    job.control.abort();
  }
}

/** A job replaces an older one with the same `doing`. */
export async function ask(question, fields, doing) {
  cancel(doing);
  const job = { doing, control: new AbortController() };
  running.set(doing, job);
  showBusy();
  const timer = setTimeout(() => {
    job.slow = true;
    showBusy();
  }, QUIET_MS);
  let answer;
  try {
    const response = await fetch(`/api/${question}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
      signal: job.control.signal,
    });
    answer = await response.json();
  } catch {
    const gone = "The server does not answer. Is grundy serve still running?";
    answer = { error: job.control.signal.aborted ? "Cancelled." : gone };
  }
  clearTimeout(timer);
  if (running.get(doing) === job) running.delete(doing);
  showBusy();
  if (job.silent) return new Promise(() => {});
  if (answer.error) throw Object.assign(new Error(answer.error), { line: answer.line });
  return answer;
}

let listing;
export const catalogue = async () => (listing ??= await ask("games", {}, "Loading"));
