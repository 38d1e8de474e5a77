// Drawing on a chart with a finger or a mouse. Each stroke is reported when it ends.

import { html, svg } from "./dom.js";

const MOST_POINTS = 60; // of one stroke

export class Pen {
  strokes = new Map(); // on screen until they are answered

  constructor(channel, handles) {
    Object.assign(this, { channel, handles });
    this.ink = svg("svg", { "aria-hidden": true });
    const events = {
      onpointerdown: (event) => this.start(event),
      onpointermove: (event) => this.extend(event),
      onlostpointercapture: () => this.finish(),
    };
    this.node = html("div", { class: "rv-pen", ...events }, this.ink);
  }

  show(key) {
    this.key = key;
    this.node.hidden = !key;
    if (key) this.node.style.cssText = this.handles.layer.node.style.cssText;
    for (const [name, line] of this.strokes) if (this.channel.caughtUp(name) && this.strokes.delete(name)) line.remove();
  }

  start(event) {
    if (event.button || this.points) return;
    event.preventDefault();
    this.node.setPointerCapture(event.pointerId);
    this.points = [];
    this.line = this.ink.appendChild(svg("path"));
    this.extend(event);
  }

  extend(event) {
    if (!this.points || !this.node.hasPointerCapture(event.pointerId)) return;
    const at = this.handles.pointer(event);
    const last = this.points.at(-1);
    if (last && Math.hypot(at.x - last.x, at.y - last.y) < 8) return;
    this.points.push(at);
    this.line.setAttribute("d", `M${this.points.map(({ x, y }) => `${x} ${y}`).join("L")}l0 0`);
  }

  finish() {
    if (!this.points) return;
    const stride = Math.ceil(this.points.length / MOST_POINTS);
    const kept = this.points.filter((_, i, all) => i % stride === 0 || i === all.length - 1);
    const values = kept.flatMap(({ x, y }) => [this.handles.valueAt("x", x), this.handles.valueAt("y", y)]);
    this.strokes.set(this.channel.click(this.key, values.join()), this.line);
    this.points = null;
  }
}
