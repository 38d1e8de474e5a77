// The stage: it shows a scene from Python and moves it with the playhead.
// It knows charts, marks, handles, controls and text. It knows no regression.

import { Banner } from "./banner.js";
import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { Controls } from "./controls.js";
import { Keyed, html, setText } from "./dom.js";
import { Glossary } from "./glossary.js";
import { parseScene } from "./numbers.js";
import { Player, reducedMotion } from "./player.js";
import { Poll } from "./poll.js";
import { browserToken } from "./storage.js";
import { Sweeps } from "./sweeps.js";
import { Terms } from "./terms.js";
import { Board, LiveTexts, Readouts, spokenReadouts, textAt } from "./text.js";
import { readTheme } from "./theme.js";

const ANNOUNCE_MS = 700; // the stage must rest this long before a screen reader hears its numbers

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

  /** A host that has a heading of its own around the stage sets `headed`. `plotly` is a promise that it has loaded. */
  constructor(parent, { headed = false, embedded = false, plotly } = {}) {
    this.embedded = embedded; // it is one of several in a page of text
    this.loading = window.Plotly ? null : plotly?.finally(() => {
      this.loading = null;
      if (this.scene) this.refresh();
    });
    this.root = html("div", { class: "rv-stage", "data-stage": "", tabindex: -1 });
    this.glossary = new Glossary(this.root);
    this.sweeps = new Sweeps(this);
    this.player = new Player(this);
    this.slider = new Controls(this);
    this.controls = new Controls(this);
    this.banner = new Banner(this);
    this.poll = new Poll(this);
    this.heading = headed || embedded ? null : html("h1");
    this.summary = new LiveTexts(html("p", { class: "rv-summary" }));
    this.alert = new LiveTexts(html("p", { class: "rv-alert", role: "status" }));
    this.formula = new LiveTexts(html("p", { class: "rv-formula" }));
    this.readouts = new Readouts();
    this.notes = new LiveTexts(html("div", { class: "rv-notes", role: "status" }));
    this.announcement = html("p", { class: "rv-announcement", role: "status" });
    const make = (spec) => new (spec.figure ? Chart : Board)(this);
    const identity = (spec) => `${spec.key} ${Boolean(spec.figure)}`;
    this.rows = ["rv-first", "rv-later"].map((name) => new Keyed(html("div", { class: `rv-panels ${name}` }), make, identity));
    const onclick = () => this.rows[1].parent.scrollIntoView({ behavior: reducedMotion() ? "instant" : "smooth" });
    this.below = html("button", { type: "button", class: "rv-below", onclick });
    const dock = html("div", { class: "rv-dock" }, this.alert.parent, this.player.node, this.slider.parent);
    const bar = html("div", { class: "rv-bar" }, dock, this.controls.parent);
    const under = html("div", { class: "rv-under" }, this.formula.parent, this.readouts.parent, this.below);
    const screen = [this.banner.node, this.poll.node, this.summary.parent, this.rows[0].parent, bar, this.notes.parent, under];
    this.root.append(this.glossary.node, html("div", { class: "rv-screen" }, ...screen), this.rows[1].parent);
    this.terms = new Terms(this);
    parent.append(this.root, this.announcement);
    this.root.addEventListener("mousedown", (event) => {
      if (!event.target.closest("button") || event.target.closest(".rv-more")) return;
      event.preventDefault();
      this.focus();
    });
    this.resizes = new ResizeObserver(() => this.resized());
  }

  resized() {
    if (!this.root.isConnected) return; // Streamlit removes the stage before it says so
    this.theme = readTheme(this.root);
    for (const panel of this.panels) panel.size = null;
    this.refresh();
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

  receive({ scene, step, plays, reading, choice, epoch, answers, offers, sweep, poll }, packed) {
    const lesson = scene.banner?.key;
    this.channel.acknowledge(answers);
    if (lesson && lesson !== this.channel.signature.lesson) this.sweeps.abandon();
    this.channel.sign({ lesson, ...(poll && { browser: browserToken(), round: poll.round }) });
    if (poll?.greet) this.channel.ask({ hello: "" });
    this.poll.update(poll, scene.banner);
    const jumped = this.epoch === undefined || (epoch && epoch !== this.epoch);
    this.epoch = epoch;
    this.choice = choice;
    this.reading = reading;
    if (this.sweeps.update(offers ?? {}, sweep, packed)) return;
    const drawn = this.present(scene, jumped ? step : undefined);
    if (jumped && plays && scene.player && !reducedMotion()) Promise.all([drawn, this.loading]).then(() => this.player.playing || this.epoch !== epoch || this.player.toggle());
    return drawn;
  }

  /** Draw a scene at rest, or one stop of a sweep. Given a `step`, the playhead goes there. */
  present(scene, step) {
    this.scene = scene;
    this.root.classList.toggle("rv-presenting", scene.presenting);
    this.root.classList.toggle("rv-polling", Boolean(scene.presenting && scene.banner && this.poll.spec?.invitation));
    this.root.classList.toggle("rv-teaching", Boolean(scene.banner));
    if (!scene.steps) {
      this.root.style.setProperty("--rv-top", `${topOf(this.root)}px`);
      this.theme = readTheme(this.root); // before the changes below, or it would wait for a layout
    }
    this.glossary.reset();
    this.banner.update(scene.banner, this.choice, this.poll.spec);
    this.player.update(scene.player, step, scene.steps);
    this.showWords();
    // On a phone, a view's only slider, or its only control, stays on the screen with the player.
    const sliders = scene.controls.filter((control) => control.kind === "slider");
    const docked = [sliders, scene.controls].find((controls) => controls.length === 1) ?? [];
    this.slider.update(docked);
    this.controls.update(scene.controls.filter((control) => !docked.includes(control)));
    this.formula.show(scene.formula);
    this.readouts.list(scene.readouts.filter(({ panel }) => !scene.panels.some(({ key }) => key === panel)));
    const first = scene.panels[0].wide ? 1 : 2;
    this.rows[0].update(scene.panels.slice(0, first));
    this.rows[1].update(scene.panels.slice(first));
    const later = scene.panels.slice(first, first + 2).map(({ title }) => title);
    setText(this.below, later.length ? `${later.join(" · ")} ↓` : "");
    for (const panel of this.panels) if (panel.frame) this.resizes.observe(panel.frame);
    this.terms.update();
    const count = ++this.scenes;
    return this.refresh().then(() => (this.root.dataset.scenes = count));
  }

  /** These take more or fewer lines, so they wait for a drag to end: they would move its chart. */
  showWords() {
    if (this.panels.some((panel) => panel.handles?.dragging)) return;
    const { heading, summary, alert, notes } = this.scene;
    if (this.heading && heading) this.root.prepend(Object.assign(this.heading, { textContent: heading }));
    const link = () => html("a", { href: this.reading, target: "_blank" }, "Read why →");
    const sentence = this.glossary.marked(summary, "summary");
    this.summary.update((live) => (sentence.some(Boolean) ? [live(html("span"), sentence), ...(this.reading ? [html("span", {}, " ", link())] : [])] : []));
    this.alert.show(alert);
    this.notes.update((live) => notes.map((note, i) => live(html("p"), this.glossary.marked(note, `note ${i}`))));
    for (const words of [this.summary, this.alert, this.notes]) words.draw(this.player.step);
  }

  readoutsOf(key) {
    return this.scene.readouts.filter(({ panel }) => panel === key);
  }

  /** After a pause or a drag, tell a screen reader the result. The first scene is not announced. */
  announceLater() {
    clearTimeout(this.announcing);
    if (this.player.playing || this.loading || this.root.dataset.step === undefined) return;
    this.announcing = setTimeout(() => {
      const { step, spec, caption } = this.player;
      const numbers = spokenReadouts(this.scene.readouts, step) || textAt(this.scene.panels.find(({ alt }) => alt)?.alt ?? "", step);
      setText(this.announcement, spec ? `${caption.textContent}: ${numbers}` : numbers);
    }, ANNOUNCE_MS);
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
    for (const words of [this.summary, this.formula, this.readouts]) words.draw(step);
    this.announceLater();
    this.banner.draw(step);
    const waits = this.panels.map((panel) => drawPanel(panel, step) ?? (this.player.playing ? null : panel.refreshing)).filter(Boolean);
    if (waits.length) await Promise.all(waits);
    if (turn !== this.draws || this.loading) return;
    if (losses) this.root.dataset.loss = losses[Math.min(step, losses.length - 1)].toPrecision(15);
    else delete this.root.dataset.loss;
    this.root.dataset.step = step;
  }

  destroy() {
    clearTimeout(this.announcing);
    this.channel.close();
    this.player.destroy();
    this.resizes.disconnect();
    for (const row of this.rows) row.update([]);
    this.root.remove();
    this.announcement.remove();
  }
}
