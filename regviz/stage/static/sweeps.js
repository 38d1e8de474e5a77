// A slider, or a handle that moves along one axis, is swept: Python sends a scene for each of its
// stops beforehand, and is told only where it comes to rest.

import { gunzipped, pooledScene } from "./numbers.js";

const KEY_REST_MS = 400; // after the last press of an arrow key, before its value is reported

export class Sweeps {
  offers = {}; // for each such control's key, the name of the sweep that suits the scene at rest
  loaded = null;
  key = null; // of the control that is held, until the scene at rest has caught up with it
  held = false;
  wanted = undefined;
  pendingKey = null; // the key of a control whose fine sweep the keyboard has asked for

  constructor(stage) {
    this.stage = stage;
    this.channel = stage.channel;
  }

  usable(key) {
    return key in this.offers && this.loaded?.name === this.offers[key] ? this.loaded : null;
  }

  /** A quick, coarse sweep comes first. The fine one is fetched only for a control that is in use. */
  ask(key, fine = this.held) {
    const sweep = this.usable(key);
    // A drag that has a sweep to follow waits for nothing, so the host need not say that it is working.
    document.documentElement.toggleAttribute("data-rv-sweeping", this.held && sweep?.values.length > 0);
    if (!(key in this.offers) || this.unpacking || !this.channel.caughtUp("sweep")) return;
    if (!sweep || (fine && !sweep.final)) this.channel.ask({ sweep: `${key} ${sweep ? "fine" : "quick"}` });
  }

  /** `onStop` hears each value that is shown. */
  grab(key, onStop) {
    Object.assign(this, { key, onStop, held: true, wanted: undefined });
    this.channel.held = true;
    this.ask(key);
  }

  /** Says which value is shown, which is the nearest stop. */
  move(key, value) {
    if (this.held && key === this.key && key in this.offers && this.usable(key)?.values.length !== 0) {
      this.wanted = value;
      this.showStop();
      return this.stop?.value ?? value;
    }
    this.wanted = undefined;
    this.channel.drag({ [key]: String(value) });
    return value;
  }

  /** An arrow key goes to the next stop, which it returns. Without the fine sweep it notes that one is wanted. */
  step(key, from, direction) {
    const sweep = this.usable(key);
    if (!sweep?.final) {
      this.pendingKey = key;
      return;
    }
    const value = direction > 0 ? sweep.values.find((each) => each > from) : sweep.values.findLast((each) => each < from);
    if (value === undefined || this.held) return;
    Object.assign(this, { key, wanted: value, onStop: null });
    this.showStop();
    this.channel.hold({ [key]: String(value) }, KEY_REST_MS);
    // Presses come in runs, so the next stop's scene is built once this one has been painted.
    const place = sweep.places[sweep.values.indexOf(value) + direction];
    if (place !== undefined) requestAnimationFrame(() => setTimeout(() => this.sceneAt(sweep.pool, place)));
    return value;
  }

  sceneAt(pool, place) {
    if (this.built?.pool !== pool || this.built.place !== place) this.built = { pool, place, scene: pooledScene(pool, place) };
    return this.built.scene;
  }

  /** A control has the keyboard's focus, so its fine sweep is fetched before the first press. */
  askForKeys(key) {
    this.pendingKey = key;
    this.askForPendingKey();
  }

  /** It waits for the keys to rest, since the report of their value would cut the work short. */
  askForPendingKey() {
    if (!(this.pendingKey in this.offers) || this.usable(this.pendingKey)?.final) this.pendingKey = null;
    else if (!this.channel.unsettled && this.channel.caughtUp(this.pendingKey)) this.ask(this.pendingKey, true);
  }

  release() {
    this.held = false;
    document.documentElement.removeAttribute("data-rv-sweeping");
    if (this.wanted !== undefined) this.channel.hold({ [this.key]: String(this.loaded?.final && this.stop ? this.stop.value : this.wanted) });
    this.channel.release();
  }

  /** Another lesson has come. A pointer that is still down moves nothing in it. */
  abandon() {
    this.wanted = undefined;
    this.release();
  }

  /** The stop to show in place of the scene at rest, if any. */
  get stop() {
    const sweep = this.wanted !== undefined && this.usable(this.key);
    if (!sweep || !sweep.values.length) return null;
    const distances = sweep.values.map((value) => Math.abs(value - this.wanted));
    const nearest = distances.indexOf(Math.min(...distances));
    return { value: sweep.values[nearest], place: sweep.places[nearest], pool: sweep.pool };
  }

  showStop() {
    const { stop } = this;
    if (!stop || (stop.place === this.shown?.place && stop.pool === this.shown.pool)) return;
    this.shown = stop;
    this.onStop?.(stop.value);
    this.stage.present(this.sceneAt(stop.pool, stop.place));
  }

  /** Take in what came with a scene at rest. Says whether a stop stays on show in its place. */
  update(offers, sweep, packed) {
    this.offers = offers;
    if (!Object.values(offers).includes(this.loaded?.name)) this.loaded = null;
    if (!this.held && this.channel.caughtUp(this.key)) this.wanted = undefined;
    if (sweep) this.unpacking = this.unpack(sweep, packed);
    else if (this.held) this.ask(this.key);
    else this.askForPendingKey();
    if (!this.stop) this.shown = null;
    return Boolean(this.shown);
  }

  async unpack(sweep, packed) {
    const pool = await (sweep.values.length ? gunzipped(packed).then(JSON.parse) : []);
    Object.assign(this, { loaded: { ...sweep, pool }, unpacking: null });
    if (!this.held) return this.askForPendingKey();
    if (this.wanted !== undefined) this.move(this.key, this.wanted);
    this.ask(this.key);
  }
}
