// The playhead's buttons and keys. Playing never talks to the server.

import { html, setAttributes, setText, svg } from "./dom.js";
import { Playhead } from "./playhead.js";
import { textAt } from "./text.js";

const SPEEDS = [0.25, 1, 4, 16];
const ICONS = {
  Reset: "M5 5h3v14H5zM20 5v14L9 12z",
  "Step back": "M16 4l2 2-6 6 6 6-2 2-8-8z",
  "Step forward": "M8 4L6 6l6 6-6 6 2 2 8-8z",
  Play: "M7 4v16l13-8z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
};
const TYPING = "input:not([type=range], [type=radio]), textarea, select, [contenteditable], [role=dialog]";
const USES_ARROWS = "input, [role=slider], [role=radio], [role=grid], canvas";
const USES_SPACE = "button, summary, a, [role=option], [type=radio]";

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

export class Player {
  playhead = new Playhead();
  playing = false;
  spec = null;

  constructor(stage) {
    this.stage = stage;
    const button = (name, title, onclick) => html("button", { type: "button", "aria-label": name, title, onclick }, icon(name));
    this.toggler = button("Play", "Play or pause (Space)", () => this.toggle());
    this.toggler.className = "rv-play";
    this.slider = html("input", {
      type: "range",
      min: 0,
      "aria-label": "Step",
      title: "Drag to any step.",
      oninput: () => this.seek(this.slider.valueAsNumber),
    });
    this.caption = html("span", { class: "rv-step" });
    this.speed = html(
      "select",
      { "aria-label": "Speed", title: "How fast it plays." },
      ...SPEEDS.map((value) => html("option", { value }, `${value}×`)),
    );
    this.speed.value = 1;
    this.node = html(
      "div",
      { class: "rv-player", role: "group", "aria-label": "Player" },
      button("Reset", "Go back to step 0", () => this.seek(0)),
      button("Step back", "One step back (←)", () => this.seek(this.step - 1)),
      this.toggler,
      button("Step forward", "One step forward (→)", () => this.seek(this.step + 1)),
      this.slider,
      this.caption,
      this.speed,
    );
    this.setPlaying(false);
    document.addEventListener("keydown", this.onKey);
  }

  get step() {
    return this.playhead.step;
  }

  /** `step` is given when a link moves the playhead. Otherwise it stays where it is. */
  update(spec, step, available) {
    this.spec = spec;
    this.node.hidden = !spec || spec.hidden;
    if (step !== undefined || !spec) this.setPlaying(false);
    setAttributes(this.slider, { max: spec?.last ?? 0 });
    this.playhead.pace = spec?.pace;
    this.playhead.load(spec?.last ?? 0, available, step);
  }

  draw() {
    if (!this.spec) return;
    this.slider.value = this.step;
    setText(this.caption, textAt(this.spec.caption, this.step) || `step ${this.step} / ${this.spec.last}`);
  }

  seek(step) {
    this.setPlaying(false);
    this.playhead.seek(step);
    this.stage.draw();
    this.stage.channel.hold({ step: String(this.playhead.wanted) });
  }

  toggle() {
    if (this.playing) return this.seek(this.step);
    const tick = (now) => {
      const outcome = this.playhead.advance(now, this.spec.speed * this.speed.value, reducedMotion());
      if (outcome === "ended") return this.seek(this.spec.last);
      this.frame = requestAnimationFrame(tick);
      if (outcome === "moved") this.stage.draw();
    };
    this.playhead.start(performance.now());
    this.setPlaying(true);
    this.frame = requestAnimationFrame(tick);
  }

  setPlaying(playing) {
    cancelAnimationFrame(this.frame);
    const name = playing ? "Pause" : "Play";
    this.playing = playing;
    if (this.toggler.textContent === name) return;
    this.toggler.setAttribute("aria-label", name);
    this.toggler.replaceChildren(icon(name), name);
  }

  onKey = (event) => {
    const within = (selector) => event.target.closest?.(selector);
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const { scene, channel, embedded, root } = this.stage;
    if (embedded && !root.contains(event.target)) return;
    // A clicker's keys are taken even from a menu, which would otherwise change its choice.
    const page = scene?.presenting && { PageUp: -1, PageDown: 1 }[event.key];
    if (page) {
      event.preventDefault();
      if (scene.banner) channel.click("clicker", String(page));
      else if (this.spec) this.seek(this.step + page);
    }
    if (this.node.hidden || within(TYPING)) return;
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && !within(USES_ARROWS)) this.seek(this.step + move);
    else if (event.key === " " && !within(USES_SPACE)) this.toggle();
    else return;
    event.preventDefault();
  };

  destroy() {
    this.setPlaying(false);
    document.removeEventListener("keydown", this.onKey);
  }
}
