// The stage: it shows a scene from Python and moves it with the playhead.
// It knows charts, marks, handles, controls and text. It knows no regression.

import { Banner } from "./banner.js";
import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { Controls } from "./controls.js";
import { Keyed, html } from "./dom.js";
import { parseScene } from "./numbers.js";
import { Player } from "./player.js";
import { Poll } from "./poll.js";
import { browserToken } from "./storage.js";
import { Sweeps } from "./sweeps.js";
import { Terms } from "./terms.js";
import { Board, LiveTexts } from "./text.js";
import { readTheme } from "./theme.js";

/** The distance from the top of the page, however far it is scrolled. */
function topOf(node) {
  let top = node.getBoundingClientRect().top;
  for (let parent = node.parentElement; parent; parent = parent.parentElement) top += parent.scrollTop;
  return Math.round(top);
}

export class Stage {
  channel = new Channel();
  scenes = 0;
  draws = 0;

  constructor(parent) {
    this.sweeps = new Sweeps(this);
    this.player = new Player(this);
    this.controls = new Controls(this);
    this.banner = new Banner(this);
    this.poll = new Poll(this);
    this.summary = new LiveTexts(html("p", { class: "rv-summary" }));
    this.alert = new LiveTexts(html("p", { class: "rv-alert", role: "status" }));
    this.readouts = html("div", { class: "rv-readouts" });
    this.texts = new LiveTexts(this.readouts);
    this.notes = new LiveTexts(html("div", { class: "rv-notes", role: "status" }));
    const make = (spec) => new (spec.figure ? Chart : Board)(this);
    const identity = (spec) => `${spec.key} ${Boolean(spec.figure)}`;
    this.rows = [0, 1].map(() => new Keyed(html("div", { class: "rv-panels" }), make, identity));
    const dock = html("div", { class: "rv-dock" }, this.alert.parent, this.player.node);
    const bar = html("div", { class: "rv-bar" }, dock, this.controls.parent, this.readouts);
    this.screen = html("div", { class: "rv-screen" }, this.banner.node, this.poll.node, this.summary.parent, bar, this.rows[0].parent, this.notes.parent);
    this.root = html("div", { class: "rv-stage", "data-stage": "", tabindex: -1 }, this.screen);
    this.terms = new Terms(this);
    parent.append(this.root);
    this.root.addEventListener("mousedown", (event) => {
      if (!event.target.closest("button") || event.target.closest(".rv-more")) return;
      event.preventDefault();
      this.focus();
    });
    this.resizes = new ResizeObserver(() => {
      if (!this.root.isConnected) return; // Streamlit removes the stage before it says so
      this.theme = readTheme(this.root);
      for (const panel of this.panels) panel.size = null;
      this.refresh();
    });
  }

  /** With the focus on the stage itself, Space means play. */
  focus() {
    this.root.focus({ preventScroll: true });
  }

  get panels() {
    return this.rows.flatMap((row) => [...row]);
  }

  /** Show what Python sent: a scene, the id of the report that it answers, and perhaps a sweep. */
  show(json, packed) {
    return this.receive(parseScene(json), packed);
  }

  receive({ scene, step, choice, epoch, answers, offers, sweep, poll }, packed) {
    const lesson = scene.banner?.key;
    this.channel.acknowledge(answers);
    if (lesson && lesson !== this.channel.signature.lesson) this.sweeps.abandon();
    this.channel.sign({ lesson, ...(poll && { browser: browserToken(), round: poll.round }) });
    if (poll?.greet) this.channel.ask({ hello: "" });
    this.poll.update(poll, scene.banner);
    const jumped = this.epoch === undefined || (epoch && epoch !== this.epoch);
    this.epoch = epoch;
    this.choice = choice;
    if (!this.sweeps.update(offers ?? {}, sweep, packed)) return this.present(scene, jumped ? step : undefined);
  }

  /** Draw a scene at rest, or one stop of a sweep. Given a `step`, the playhead goes there. */
  present(scene, step) {
    this.scene = scene;
    this.root.classList.toggle("rv-presenting", scene.presenting);
    this.root.classList.toggle("rv-polling", Boolean(scene.presenting && scene.banner && this.poll.spec?.code));
    this.root.classList.toggle("rv-teaching", Boolean(scene.banner));
    const whole = scene.fills_screen && !scene.presenting && !scene.banner;
    this.root.classList.toggle("rv-whole", whole);
    const home = whole ? this.screen : this.root;
    if (this.rows[1].parent.parentNode !== home) home.append(this.rows[1].parent);
    if (!scene.steps) {
      this.root.style.setProperty("--rv-top", `${topOf(this.root)}px`);
      this.theme = readTheme(this.root); // before the changes below, or it would wait for a layout
    }
    this.banner.update(scene.banner, this.choice, this.poll.spec);
    this.player.update(scene.player, step, scene.steps);
    this.showWords();
    this.controls.update(scene.controls);
    this.texts.update((live) =>
      scene.readouts.map(({ label, value, help }) => html("span", { title: help }, `${label} `, live(html("b"), value))),
    );
    const first = scene.panels[0].wide ? 1 : 2;
    this.rows[0].update(scene.panels.slice(0, first));
    this.rows[1].update(scene.panels.slice(first));
    for (const panel of this.panels) if (panel.frame) this.resizes.observe(panel.frame);
    this.terms.update();
    const count = ++this.scenes;
    return this.refresh().then(() => (this.root.dataset.scenes = count));
  }

  /** These take more or fewer lines, so they wait for a drag to end: they would move its chart. */
  showWords() {
    if (this.panels.some((panel) => panel.handles?.dragging)) return;
    const { heading, summary, alert, notes } = this.scene;
    this.summary.update((live) => [heading && html("b", {}, `${heading} `), summary && live(html("span"), summary)].filter(Boolean));
    this.summary.draw(0);
    this.alert.show(alert);
    this.alert.draw(0);
    this.notes.update((live) => notes.map((note) => live(html("p"), note)));
    this.notes.draw(0);
  }

  refresh() {
    return this.paint((panel, step) => (panel.refresh ? panel.refresh() : panel.draw(step)));
  }

  draw() {
    return this.paint((panel, step) => panel.draw(step));
  }

  // The attributes are set only when every chart shows the step that they name.
  async paint(drawPanel) {
    const { step } = this.player;
    const { losses } = this.scene;
    const turn = ++this.draws;
    this.player.draw();
    this.texts.draw(step);
    this.banner.draw(step);
    const waits = this.panels.map((panel) => drawPanel(panel, step) ?? (this.player.playing ? null : panel.refreshing)).filter(Boolean);
    if (waits.length) await Promise.all(waits);
    if (turn !== this.draws) return;
    if (losses) this.root.dataset.loss = losses[Math.min(step, losses.length - 1)].toPrecision(15);
    else delete this.root.dataset.loss;
    this.root.dataset.step = step;
  }

  destroy() {
    this.channel.close();
    this.player.destroy();
    this.resizes.disconnect();
    for (const row of this.rows) row.update([]);
    this.root.remove();
  }
}
