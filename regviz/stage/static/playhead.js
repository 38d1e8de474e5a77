// Which step is shown, and how it moves during play. It touches no part of the page.

const LONGEST_FRAME_MS = 600; // a longer gap means that the tab was hidden
const REDUCED_MOTION_MS = 500;

export class Playhead {
  step = 0; // the one that is shown
  wanted = 0; // the one that was asked for, which this scene may not have
  last = 0;
  pace = undefined; // how long each step takes to play, against the usual 1
  available = undefined; // in a sweep, the only steps that can be shown

  /** Take a new scene. A run that is shorter for a moment, as during a drag, keeps the place. */
  load(last, available, step = this.wanted) {
    Object.assign(this, { last, available });
    this.go(step);
  }

  go(step) {
    this.wanted = step;
    this.step = this.available?.findLast((each) => each <= step) ?? Math.min(step, this.last);
  }

  seek(step) {
    this.go(Math.max(0, Math.min(step, this.last)));
  }

  /** Begin to play at this time: from the step that is shown, or from 0 if that is the last. */
  start(now) {
    this.position = this.step >= this.last ? 0 : this.step;
    this.time = now;
  }

  /** Move on to this time. Returns "ended", "moved" or "still". */
  advance(now, stepsPerSecond, reducedMotion = false) {
    if (!reducedMotion || now - this.time >= REDUCED_MOTION_MS) {
      this.spend((Math.max(0, Math.min(now - this.time, LONGEST_FRAME_MS)) / 1000) * stepsPerSecond);
      this.time = now;
    }
    if (this.position >= this.last) return "ended";
    if (Math.floor(this.position) === this.wanted) return "still";
    this.go(Math.floor(this.position));
    return "moved";
  }

  /** Move on by the time that so many usual steps take. */
  spend(time) {
    while (time > 0 && this.position < this.last) {
      const step = Math.floor(this.position);
      const duration = this.pace?.[step] || 1;
      const rest = (step + 1 - this.position) * duration;
      this.position = time < rest ? this.position + time / duration : step + 1;
      time -= rest;
    }
  }
}
