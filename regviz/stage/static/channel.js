// Reports changes to Python: one request in flight, and the latest value wins. A value that has
// come to rest overtakes a slow request, so that Python can drop work that is no longer wanted.

const SETTLE_MS = 300;
const QUIET_MS = 100;
const LOST_MS = 6000;
const SLOW_MS = 250;
const STALE_MS = 1500; // after this, even a value that is still moving overtakes a request
const LONGEST_REST_MS = 2000;

const unanswered = (report) => report && { ...unanswered(report.overtakes), ...report.changes };

export class Channel {
  pending = {};
  clicks = 0;
  inFlight = null;
  due = null; // null, or whether the next report is final
  unsettled = false;
  held = false; // a pointer is down on a handle or a slider
  send = null; // stays null in a saved view, which has nothing to answer it
  signature = {}; // what every report says of the screen: its lesson and, in a poll, the round and the browser
  snaps = false; // each answer comes at once, for the nearest value that was made beforehand
  serverWorks = () => false;

  constructor() {
    window.addEventListener("regviz-back", this.resend);
  }

  resend = () => this.transmit();

  /** What was done before the signature changed leaves at once, with the old one. */
  sign(signature) {
    const changed = JSON.stringify(signature) !== JSON.stringify(this.signature);
    if (changed && this.send && Object.keys(this.pending).length) this.dispatch();
    this.signature = signature;
  }

  /** Report a value that is still changing. It settles when it is let go or, by keyboard, rests. */
  drag(changes) {
    this.hold(changes, SETTLE_MS);
    this.due = false;
    this.flush();
  }

  /** Report a value only once it has stopped changing. */
  hold(changes, wait = QUIET_MS) {
    Object.assign(this.pending, changes);
    this.unsettled = true;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.settle(), wait);
  }

  commit(changes) {
    this.hold(changes);
    this.settle();
  }

  /** Ask for something, which changes no setting. */
  ask(request) {
    Object.assign(this.pending, request);
    this.due ??= !this.unsettled;
    this.flush();
  }

  /** Report a click. Unlike a value, it is not replaced by the next one. */
  click(key, value) {
    const name = `${key} ${++this.clicks}`;
    this.commit({ [name]: value });
    return name;
  }

  settle() {
    clearTimeout(this.settling);
    if (!this.unsettled || this.held) return;
    this.unsettled = false;
    this.due = true;
    this.flush();
  }

  release() {
    this.held = false;
    this.settle();
  }

  /** Whether the scene on screen already reflects every reported value of this key. */
  caughtUp(key) {
    return !Object.keys({ ...this.pending, ...unanswered(this.inFlight) }).some((name) => name === key || name.startsWith(`${key} `));
  }

  flush() {
    clearTimeout(this.overtaking);
    if (this.due === null || !this.send || (this.resting && !this.due)) return;
    if (this.inFlight) {
      if (Object.keys(this.pending).every((key) => key === "sweep")) return;
      if (performance.now() - this.sentAt < (this.due ? SLOW_MS : STALE_MS) || !this.serverWorks()) {
        this.overtaking = setTimeout(() => this.flush(), QUIET_MS);
        return;
      }
    }
    this.dispatch();
  }

  dispatch() {
    const id = Math.random().toString(36).slice(2);
    this.inFlight = { id, ...this.signature, changes: this.pending, final: Boolean(this.due), overtakes: this.inFlight ?? undefined };
    this.pending = {};
    this.due = null;
    this.transmit();
  }

  // Python applies each id once, so a report that may have been lost can be sent again.
  transmit() {
    clearTimeout(this.retrying);
    if (!this.inFlight || !this.send) return;
    this.send(this.inFlight);
    this.sentAt = performance.now();
    this.retryLater();
  }

  // Sent again while Python works on it, a report would start that work anew.
  retryLater() {
    this.retrying = setTimeout(() => (this.serverWorks() ? this.retryLater() : this.transmit()), LOST_MS);
  }

  acknowledge(id) {
    if (id !== this.inFlight?.id) return;
    clearTimeout(this.retrying);
    this.inFlight = null;
    // A server that is slow is busy, so a drag leaves it as long again before the next move.
    const wait = performance.now() - this.sentAt;
    if (wait > SLOW_MS) this.rest(Math.min(wait, LONGEST_REST_MS));
    this.flush();
  }

  rest(duration) {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.resting = null;
      this.flush();
    }, duration);
  }

  close() {
    clearTimeout(this.settling);
    clearTimeout(this.retrying);
    clearTimeout(this.resting);
    clearTimeout(this.overtaking);
    window.removeEventListener("regviz-back", this.resend);
    this.send = null;
  }
}
