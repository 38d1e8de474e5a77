// What the browser remembers. If it forbids storage, it remembers only until the page is reloaded.

const FINISHED = "regviz-finished";
const BROWSER = "regviz-browser";
const COUNTS = "regviz-counts";
const LAST_POLL = "regviz-last-poll";
const MOST_KEPT_POLLS = 30;

const unstored = new Map(); // what the browser refused to store

function readStored(key) {
  try {
    return unstored.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

function writeStored(key, text) {
  try {
    localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
}

function readStoredList(key) {
  try {
    return [...JSON.parse(readStored(key))];
  } catch {
    return [];
  }
}

export function finishedLessons() {
  return new Set(readStoredList(FINISHED));
}

export function markFinished(key) {
  const keys = finishedLessons();
  if (!keys.has(key)) writeStored(FINISHED, JSON.stringify([...keys, key]));
}

/** A random name for this browser, which gives it one vote in a poll, or the right to lead its own. */
export function browserToken() {
  if (!readStored(BROWSER)) writeStored(BROWSER, crypto.getRandomValues(new BigUint64Array(2)).join("-"));
  return readStored(BROWSER);
}

/** Remember that this browser leads this poll, and return whether that is new. */
export function notePoll(code) {
  if (readStored(LAST_POLL) === code) return false;
  writeStored(LAST_POLL, code);
  return true;
}

/** Keep a poll's CSV, in place of any earlier one of the same poll. */
export function keepCounts(code, csv) {
  const polls = new Map(readStoredList(COUNTS));
  if (polls.get(code) !== csv) writeStored(COUNTS, JSON.stringify([...polls.set(code, csv)].slice(-MOST_KEPT_POLLS)));
}

/** The counts of all the kept polls as one CSV, oldest first. It is empty if there are none. */
export function keptCounts() {
  const withoutHeader = (csv) => csv.slice(csv.indexOf("\n") + 1);
  return readStoredList(COUNTS).map(([, csv], i) => (i ? withoutHeader(csv) : csv)).join("");
}
