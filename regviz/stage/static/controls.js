// Sliders, menus, switches and buttons. Each reports its value under its key.

import { Keyed, html, setAttributes, setText } from "./dom.js";
import { formatNumber } from "./numbers.js";

const DWELL_MS = 120; // a mouse that stays so long is reaching for the slider, not passing it

class Slider {
  constructor(channel, sweeps) {
    this.channel = channel;
    this.sweeps = sweeps;
    this.name = html("span");
    this.output = html("span", { class: "rv-value", "aria-hidden": true });
    this.input = html("input", {
      type: "range",
      oninput: () => {
        if (this.pressed && !this.held) this.showSpec(); // the drag was abandoned
        else this.show(sweeps.move(this.spec.key, this.valueAt(this.input.valueAsNumber)));
      },
      onpointerenter: (event) => (this.dwelling = !event.buttons && setTimeout(() => sweeps.ask(this.spec.key), DWELL_MS)),
      onfocus: () => this.input.matches(":focus-visible") && sweeps.askForKeys(this.spec.key),
      onkeydown: (event) => {
        const direction = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
        const value = direction && sweeps.step(this.spec.key, this.value, direction);
        if (value === undefined) return;
        event.preventDefault();
        this.input.value = this.positionOf(value);
        this.show(value);
      },
      onpointerleave: () => clearTimeout(this.dwelling),
      onpointerdown: () => {
        if (this.input.disabled) return;
        this.pressed = true;
        sweeps.grab(this.spec.key, (value) => this.show(value));
        // The pointer may be lifted anywhere, and a browser that takes over a touch cancels it.
        const stop = new AbortController();
        const release = () => {
          stop.abort();
          this.pressed = false;
          sweeps.release();
        };
        for (const name of ["pointerup", "pointercancel"]) window.addEventListener(name, release, { signal: stop.signal });
      },
    });
    this.node = html("label", { class: "rv-slider" }, this.name, this.input, this.output);
  }

  get held() {
    return this.pressed && this.sweeps.held;
  }

  valueAt(position) {
    if (!this.spec.log) return position;
    const atZero = this.spec.zero && position <= Number(this.input.min);
    return atZero ? 0 : Number((10 ** position).toPrecision(3));
  }

  positionOf(value) {
    return this.spec.log ? Math.log10(value || this.spec.low) : value;
  }

  show(value) {
    this.value = value;
    const tiny = value !== 0 && Math.abs(value) < 1e-4;
    const text = tiny ? formatNumber(value, 3) : String(Math.abs(value) < 100 ? Number(value.toPrecision(3)) : Math.round(value)).replace("-", "−");
    setText(this.output, text);
    this.input.setAttribute("aria-valuetext", text);
  }

  update(spec) {
    this.spec = spec;
    this.node.title = spec.help;
    this.input.disabled = spec.disabled;
    this.input.setAttribute("aria-label", spec.label);
    setText(this.name, spec.label);
    if (this.held && this.channel.snaps) this.show(spec.value);
    if (!this.held && this.channel.caughtUp(spec.key)) this.showSpec();
  }

  showSpec() {
    const { spec } = this;
    const position = this.positionOf(spec.value);
    const min = Math.min(this.positionOf(spec.low), Math.floor(position / spec.step + 1e-6) * spec.step);
    setAttributes(this.input, { min, max: Math.max(this.positionOf(spec.high), position), step: spec.step });
    this.input.value = position;
    this.show(spec.value);
  }
}

class Menu {
  constructor(channel) {
    this.channel = channel;
    this.name = html("span");
    this.select = html("select", { onchange: () => channel.click(this.key, this.select.value) });
    this.node = html("label", { class: "rv-menu" }, this.name, this.select);
  }

  update({ key, label, help, options, value }) {
    this.key = key;
    this.node.title = help;
    this.select.setAttribute("aria-label", label);
    setText(this.name, label);
    if (this.listed !== JSON.stringify(options)) {
      this.listed = JSON.stringify(options);
      this.select.replaceChildren(...options.map(([value, text]) => html("option", { value }, text)));
    }
    if (this.channel.caughtUp(key)) this.select.value = value;
  }
}

/** A number or a date. The browser refuses, in its own words, what is neither. */
class Field {
  constructor(channel) {
    this.channel = channel;
    this.name = html("span");
    const onchange = () => (this.input.checkValidity() ? channel.hold({ [this.key]: this.input.value }) : this.input.reportValidity());
    this.input = html("input", { required: "", step: "any", onchange });
    this.node = html("label", { class: "rv-menu" }, this.name, this.input);
  }

  update({ kind, key, label, help, value, low, high }) {
    this.key = key;
    this.node.title = help;
    setText(this.name, label);
    Object.assign(this.input, { type: kind }, kind === "number" ? { min: low, max: high } : { max: "9999-12-31" });
    if (this.channel.caughtUp(key) && value !== this.shown && value !== this.input.value) this.input.value = value;
    this.shown = value;
  }
}

class Button {
  constructor(channel) {
    // A double click's second half is not for a button that its first half put under the pointer.
    const onclick = (event) => (this.used ||= event.detail < 2) && channel.click(this.spec.key, this.spec.value);
    this.node = html("button", { type: "button", onclick });
  }

  update(spec) {
    this.spec = spec;
    this.node.title = spec.help;
    this.node.disabled = Boolean(spec.disabled);
    if ("pressed" in spec) this.node.setAttribute("aria-pressed", spec.pressed);
    setText(this.node, spec.label);
  }
}

class Switch {
  constructor(channel) {
    this.node = html("div", { class: "rv-switch", role: "group" });
    this.buttons = new Keyed(this.node, () => new Button(channel), (spec) => spec.value);
  }

  update({ key, label, help, options, value: chosen }) {
    this.node.setAttribute("aria-label", label);
    this.buttons.update(options.map(([value, label]) => ({ key, value, label, help, pressed: value === chosen })));
  }
}

const KINDS = { slider: Slider, menu: Menu, switch: Switch, button: Button, number: Field, date: Field };

export class Controls extends Keyed {
  constructor(stage) {
    const identity = (spec) => `${spec.kind} ${spec.key} ${spec.label}`;
    super(html("div", { class: "rv-controls" }), (spec) => new KINDS[spec.kind](stage.channel, stage.sweeps), identity);
  }
}
