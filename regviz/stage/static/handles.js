// Points that the user drags. A finger drags only from a handle, so the page still scrolls.

import { Keyed, clamp, html } from "./dom.js";
import { formatNumber } from "./numbers.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Handle {
  constructor(owner) {
    this.owner = owner;
    this.node = html("div", {
      class: "rv-handle",
      role: "slider",
      tabindex: 0,
      onpointerdown: (event) => this.grab(event, false),
      onpointermove: (event) => this.held && this.follow(event),
      onpointerrawupdate: (event) => this.held && this.follow(event), // where it exists, up to a frame sooner
      onlostpointercapture: () => this.release(),
      onkeydown: (event) => this.nudge(event),
    });
  }

  get held() {
    return Boolean(this.grip) && this.owner.sweeps.held;
  }

  update(spec) {
    this.spec = spec;
    this.node.title = `${spec.label}: drag it, or use the arrow keys`;
    this.node.setAttribute("aria-label", spec.label);
    if (spec.moves === "y") this.node.setAttribute("aria-orientation", "vertical");
    this.node.classList.toggle("rv-quiet", spec.quiet);
    const moving = this.held || !this.owner.channel.caughtUp(spec.key);
    const kept = moving && this.values ? [...spec.moves].map((name) => [name, this.values[name]]) : [];
    this.values = { x: spec.x, y: spec.y, ...Object.fromEntries(kept) };
    this.place();
  }

  pixel(name) {
    const axis = this.owner.layer[name];
    return clamp(axis.toPixel(this.values[name]), 0, axis.length);
  }

  place() {
    const { x, y } = this.owner.layer;
    const moving = [...this.spec.moves].map((name) => this.values[name]);
    this.node.style.left = `${x.offset + this.pixel("x")}px`;
    this.node.style.top = `${y.offset + this.pixel("y")}px`;
    this.node.setAttribute("aria-valuenow", moving[0]);
    this.node.setAttribute("aria-valuetext", moving.map((value) => formatNumber(value, 2)).join(", "));
  }

  moveTo(pixels) {
    const text = () => [...this.spec.moves].map((name) => this.values[name]).join();
    const before = text();
    for (const name of this.spec.moves) this.values[name] = this.owner.valueAt(name, pixels[name]);
    if (text() === before) return;
    const { key, moves } = this.spec;
    this.owner.moved = true;
    if (moves.length === 1) this.owner.sweeps.move(key, this.values[moves]);
    else this.owner.channel.drag({ [key]: text() });
    this.place();
  }

  grab(event, jump) {
    if (event.button) return;
    event.stopPropagation();
    event.preventDefault();
    const at = this.owner.pointer(event);
    this.grip = jump ? { x: 0, y: 0 } : { x: at.x - this.pixel("x"), y: at.y - this.pixel("y") };
    this.owner.moved = false;
    this.owner.sweeps.grab(this.spec.key);
    this.node.setPointerCapture(event.pointerId);
    this.node.focus({ preventScroll: true });
    if (jump) this.follow(event);
  }

  follow(event) {
    const at = this.owner.pointer(event);
    this.moveTo({ x: at.x - this.grip.x, y: at.y - this.grip.y });
  }

  release() {
    this.grip = null;
    this.owner.sweeps.release();
    this.owner.onRelease();
  }

  destroy() {
    if (this.held) this.owner.sweeps.release();
  }

  nudge(event) {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    const { x, y } = this.owner.layer;
    const share = event.shiftKey ? 0.1 : 0.02;
    this.moveTo({
      x: this.pixel("x") + direction[0] * share * x.length,
      y: this.pixel("y") + direction[1] * share * y.length,
    });
  }
}

export class Handles extends Keyed {
  constructor({ channel, sweeps }, layer, onRelease) {
    super(html("div", { class: "rv-handles" }), () => new Handle(this));
    Object.assign(this, { channel, sweeps, layer, onRelease, taps: new Map() });
    this.parent.addEventListener("pointerdown", (event) => {
      this.touched = event.pointerType === "touch";
      if (!this.touched && this.inside(event)) this.roaming?.grab(event, true);
    });
    this.parent.addEventListener("click", (event) => {
      // Until the server answers, a handle may lie over a point that is to be erased.
      const through = this.tap && channel.inFlight && !this.moved;
      if ((event.target !== this.parent && !through) || !this.inside(event)) return;
      const at = this.pointer(event);
      if (this.tap) this.report(at);
      else if (this.touched) this.roaming?.moveTo(at);
    });
  }

  /** A tap leaves a dot until it is answered, which offline may take a while. */
  report({ x, y }) {
    const dot = html("div", { class: "rv-tap" });
    dot.style.cssText = `left:${this.layer.x.offset + x}px;top:${this.layer.y.offset + y}px`;
    this.parent.after(dot);
    this.taps.set(this.channel.click(this.tap, [this.valueAt("x", x), this.valueAt("y", y)].join()), dot);
  }

  get roaming() {
    return [...this].find((handle) => handle.spec.anywhere);
  }

  get dragging() {
    return [...this].some((handle) => handle.held);
  }

  show(specs, tap) {
    this.tap = tap;
    this.update(specs);
    for (const [name, dot] of this.taps) if (this.channel.caughtUp(name) && this.taps.delete(name)) dot.remove();
    this.parent.hidden = !specs.length && !tap;
    this.parent.classList.toggle("rv-pointing", Boolean(tap || this.roaming));
  }

  pointer(event) {
    const box = this.layer.node.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  inside(event) {
    const { x, y } = this.pointer(event);
    return x >= 0 && y >= 0 && x <= this.layer.x.length && y <= this.layer.y.length;
  }

  /** The value at a pixel, rounded to what a pixel can tell apart. */
  valueAt(name, pixel) {
    const axis = this.layer[name];
    const value = axis.toValue(clamp(pixel, 0, axis.length));
    const decimals = Math.ceil(-Math.log10(Math.abs(axis.toValue(1) - axis.toValue(0))));
    return Number(value.toFixed(clamp(decimals, 0, 100)));
  }
}
