// What the browser remembers. It may forbid storage, and everything works without it.

const FINISHED = "regviz-finished";
const BROWSER = "regviz-browser";

export function finishedLessons() {
  try {
    return new Set(JSON.parse(localStorage.getItem(FINISHED)));
  } catch {
    return new Set();
  }
}

export function markFinished(key) {
  const keys = finishedLessons();
  if (keys.has(key)) return;
  try {
    localStorage.setItem(FINISHED, JSON.stringify([...keys.add(key)]));
  } catch {
    // The lesson is finished all the same.
  }
}

let token;

/** A random name for this browser, which gives it one vote in a poll, or the right to lead its own. */
export function browserToken() {
  token ??= crypto.getRandomValues(new BigUint64Array(2)).join("-");
  try {
    if (!localStorage.getItem(BROWSER)) localStorage.setItem(BROWSER, token);
    return localStorage.getItem(BROWSER);
  } catch {
    return token;
  }
}
