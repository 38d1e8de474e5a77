// One chart: a Plotly figure that stands still, and the marks and handles over it.

import { plannedAxes, quickAxes } from "./axes.js";
import { Controls } from "./controls.js";
import { html, setAttributes, setText } from "./dom.js";
import { Handles } from "./handles.js";
import { Layer, SWATCH_FIELDS, swatch } from "./layer.js";
import { Pen } from "./pen.js";
import { drawn } from "./private.js";
import { save } from "./save.js";
import { traceAt } from "./solid.js";
import { LiveTexts, Readouts, spokenReadouts, textAt } from "./text.js";
import { dress } from "./theme.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, scrollZoom: false };

const rangesOf = ([x, y]) => ({ xaxis: x.range, yaxis: y.range });

export class Chart {
  kept = {}; // the user's zoom or camera, which outlives a change of settings

  constructor(stage) {
    this.stage = stage;
    this.title = html("h2");
    this.readouts = new Readouts();
    this.switches = new Controls(stage);
    this.controls = new Controls(stage);
    this.rare = new Controls(stage);
    this.plot = html("div", { class: "rv-plot", role: "img" });
    this.layer = new Layer();
    this.handles = new Handles(stage, this.layer, () => {
      stage.showWords();
      this.refresh();
    });
    this.pen = new Pen(stage.channel, this.handles);
    this.pen.show("");
    this.frame = html("div", { class: "rv-frame" }, this.plot, this.layer.node, this.handles.parent, this.pen.node);
    this.legend = html("ul", { class: "rv-legend" });
    this.caption = new LiveTexts(html("p", { class: "rv-caption" }));
    const header = html("div", { class: "rv-header" }, this.title, this.switches.parent, this.readouts.parent, this.menu());
    this.node = html("section", { class: "rv-panel" }, header, this.frame, this.legend, this.caption.parent, this.controls.parent);
  }

  menu() {
    const item = (name, onclick) => html("button", { type: "button", onclick }, name);
    const menu = html(
      "details",
      {
        class: "rv-more",
        onfocusout: (event) => (menu.open &&= menu.contains(event.relatedTarget)),
        onkeydown: (event) => {
          if (event.key !== "Escape") return;
          menu.open = false;
          menu.firstChild.focus();
        },
      },
      // Safari does not focus what is clicked.
      html("summary", { "aria-label": "Chart options", title: "Zoom or save this chart.", onclick: () => menu.firstChild.focus() }, "⋯"),
      html(
        "div",
        { onmousedown: (event) => event.target.matches("select") || event.preventDefault() },
        this.rare.parent,
        item("Zoom in", () => this.zoom(0.6)),
        item("Zoom out", () => this.zoom(1 / 0.6)),
        item("Whole view", () => this.zoom(null)),
        item("Save as PNG", () => save(this, "png")),
        item("Save as SVG", () => save(this, "svg")),
      ),
    );
    return menu;
  }

  get solid() {
    return "scene" in this.spec.figure.layout;
  }

  update(spec) {
    const { theme } = this.stage;
    this.spec = spec;
    this.node.dataset.panel = spec.key;
    this.node.classList.toggle("rv-short", spec.short);
    this.node.classList.toggle("rv-wide", spec.wide);
    const length = (name) => Math.abs(spec.figure.layout[name].range[1] - spec.figure.layout[name].range[0]);
    this.node.classList.toggle("rv-bare", spec.bare);
    if (spec.bare) this.frame.style.setProperty("--rv-shape", length("xaxis") / length("yaxis"));
    setText(this.title, spec.title);
    this.caption.show(this.stage.glossary.marked(spec.caption, spec.key));
    this.readouts.list(this.stage.readoutsOf(spec.key));
    this.describe(this.stage.player.step);
    this.switches.update(spec.controls.filter((control) => control.kind === "switch"));
    this.controls.update(spec.controls.filter((control) => control.kind !== "switch" && !control.rare));
    this.rare.update(spec.controls.filter((control) => control.rare));
    const labelled = [...new Map(spec.marks.filter((mark) => mark.label && (!mark.on_chart || this.solid)).map((mark) => [mark.label, mark])).values()];
    const keys = JSON.stringify(theme) + JSON.stringify(labelled, SWATCH_FIELDS);
    if (keys !== this.legendKeys) this.legend.replaceChildren(...labelled.map((mark) => swatch(mark, theme)));
    this.legendKeys = keys;
    const axes = JSON.stringify(spec.figure.layout.scene ?? spec.figure.layout, (key, value) => (key === "range" ? 0 : value));
    if (axes !== this.axes) this.kept = {}; // other axes: the old zoom means nothing
    this.axes = axes;
  }

  /** Bring the figure and the marks up to date. Plotly is called only if the figure changed. */
  refresh() {
    this.stale = true;
    this.refreshing ??= (async () => {
      while (this.stale && !this.gone) {
        this.stale = false;
        await null;
        await this.render();
      }
    })().finally(() => (this.refreshing = null));
    return this.refreshing;
  }

  async render() {
    const { spec, solid } = this;
    const { theme, player } = this.stage;
    // Measuring waits for a layout, which a stop of a sweep has no time for. A resize clears the size.
    if (!this.size || !this.stage.scene.steps) this.size = [this.frame.clientWidth, this.frame.clientHeight];
    const [width, height] = this.size;
    if (!width || !height) return;
    const given = { ...spec.figure.layout };
    // Axes hold still under a dragging pointer.
    if (!solid) for (const [name, range] of Object.entries(this.handles.dragging ? this.ranges : this.kept)) given[name] = { ...given[name], range };
    const layout = dress(given, theme, width, height);
    if (solid) Object.assign(layout.scene, this.kept);

    const look = JSON.stringify([spec.digest, layout]);
    const quick = !window.Plotly || (this.stage.channel.held && look !== this.look && !solid && !spec.figure.data.length);
    if (!quick && (solid || look !== this.look)) {
      const started = performance.now();
      const marks = solid ? spec.marks.map((mark) => traceAt(mark, player.step, theme, layout.scene)) : [];
      if (solid !== this.wasSolid) window.Plotly.purge(this.plot);
      const traces = spec.figure.data.map((trace) => (trace.meta === "depths" ? { ...trace, colorscale: theme.depths } : trace));
      await window.Plotly.react(this.plot, [...traces, ...marks], layout, { ...CONFIG, staticPlot: !solid });
      if (solid !== this.wasSolid) this.plot.on("plotly_relayout", (change) => this.onRelayout(change));
      // A 3D redraw is slow, so it rests for a while and lets the other charts play.
      this.restUntil = performance.now() + 3 * (performance.now() - started);
      Object.assign(this, { look, wasSolid: solid });
    }
    if (this.gone) return;
    this.quick?.remove();
    this.layer.update(solid ? [] : spec.marks, theme);
    if (!solid) {
      const axes = quick ? plannedAxes(layout) : drawn(this.plot).axes;
      this.ranges = rangesOf(axes);
      this.layer.align(axes);
      if (quick) this.frame.prepend((this.quick = quickAxes(layout, this.layer.x, this.layer.y)));
      this.layer.draw(player.step);
    }
    this.handles.show(spec.handles, spec.tap);
    this.pen.show(spec.pen);
  }

  describe(step) {
    this.caption.draw(step);
    this.readouts.draw(step);
    setAttributes(this.plot, { "aria-label": `${textAt(this.spec.alt, step)} ${spokenReadouts(this.readouts.specs, step)}`.trim() });
  }

  draw(step) {
    this.describe(step);
    if (!this.solid) return this.layer.draw(step);
    const { playing } = this.stage.player;
    if (playing && (this.refreshing || performance.now() < this.restUntil)) return;
    return this.refresh();
  }

  onRelayout(change) {
    if (change["scene.camera"]) this.kept = { camera: change["scene.camera"] };
    if (this.solid) return;
    this.kept = rangesOf(drawn(this.plot).axes);
    this.refresh();
  }

  zoom(factor) {
    if (!factor) this.kept = {};
    else if (this.solid) {
      const { camera } = drawn(this.plot);
      const eye = Object.fromEntries(Object.entries(camera.eye).map(([name, value]) => [name, value * factor]));
      this.kept = { camera: { ...camera, eye } };
    } else {
      const about = ([low, high]) => [-1, 1].map((side) => (low + high + side * factor * (high - low)) / 2);
      this.kept = { xaxis: about(this.ranges.xaxis), yaxis: about(this.ranges.yaxis) };
    }
    this.refresh();
  }

  destroy() {
    this.gone = true;
    Promise.resolve(this.refreshing).then(() => window.Plotly?.purge(this.plot)); // frees WebGL
  }
}
