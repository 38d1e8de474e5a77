// Text with a number for each step inside it, and the boards that are made of such text.

import { Controls } from "./controls.js";
import { html, mathml, setText } from "./dom.js";
import { termNode } from "./glossary.js";
import { formatNumber } from "./numbers.js";

function partAt(part, step) {
  if (typeof part === "string") return part;
  if (part.term) return part.term;
  if (part.tree) return mathml(part.tree).textContent;
  if (part.steps) return part.steps[Math.min(step, part.steps.length - 1)] ? textAt(part.text, step) : "";
  const value = part.values[Math.min(step, part.values.length - 1)];
  if (part.names) return part.names[value] ?? "";
  const shown = formatNumber(value, part.digits);
  return part.brackets && value < 0 ? `(${shown})` : shown;
}

export const textAt = (text, step) =>
  [text].flat(Infinity).map((part) => partAt(part, step)).join("");

/** The children of an element, with texts in them that follow the playhead. */
export class LiveTexts {
  entries = [];

  constructor(parent) {
    this.parent = parent;
  }

  /** `build(live)` makes the children. While only the words and numbers differ, the old ones stay. */
  update(build) {
    const entries = [];
    const live = (node, text) => {
      const parts = [text].flat(Infinity);
      if (!parts.some((part) => part.tree || part.steps || part.term)) entries.push({ node, text });
      else for (const part of parts) if (part) node.append(part.tree ? mathml(part.tree) : part.term ? termNode(part.term) : span(part));
      return node;
    };
    const span = (part) => {
      const node = html("span", { class: part.values && !part.names ? "rv-number" : undefined });
      if (part.steps) entries.push({ node, steps: part.steps });
      return live(node, part.steps ? part.text : part);
    };
    const children = build(live);
    const shape = children.map((child) => child.outerHTML).join("");
    if (shape === this.shape) entries.forEach((entry, i) => (entry.node = this.entries[i].node));
    else this.parent.replaceChildren(...children);
    Object.assign(this, { entries, shape });
  }

  /** Hold just this text. */
  show(text) {
    this.update((live) => ([text].flat(Infinity).some(Boolean) ? [live(html("span"), text)] : []));
  }

  draw(step) {
    for (const { node, text, steps } of this.entries) {
      if (!steps) setText(node, textAt(text, step));
      else if (node.hidden === Boolean(steps[Math.min(step, steps.length - 1)])) node.hidden = !node.hidden;
    }
  }
}

/** Headline numbers, each after its name. */
export class Readouts extends LiveTexts {
  constructor() {
    super(html("div", { class: "rv-readouts" }));
  }

  list(specs) {
    this.specs = specs;
    this.update((live) => specs.map(({ label, value, help }) => html("span", { title: help }, `${label} `, live(html("b"), value))));
  }
}

export const spokenReadouts = (specs, step) => specs.map(({ label, value }) => `${label} ${textAt(value, step)}`).join(", ");

export class Board {
  constructor(stage) {
    this.stage = stage;
    this.title = html("h2");
    this.readouts = new Readouts();
    this.controls = new Controls(stage);
    this.body = html("div", { class: "rv-board-body", tabindex: 0, role: "group" });
    this.texts = new LiveTexts(this.body);
    const header = html("div", { class: "rv-header" }, this.title, this.readouts.parent);
    this.node = html("section", { class: "rv-panel rv-board" }, header, this.body, this.controls.parent);
  }

  update(spec) {
    this.outlined = spec.outline.length > 0;
    this.node.classList.toggle("rv-argument", this.outlined);
    this.node.dataset.panel = spec.key;
    this.node.classList.toggle("rv-wide", spec.wide);
    this.body.setAttribute("aria-label", spec.title);
    setText(this.title, spec.title);
    this.controls.update(spec.controls);
    this.readouts.list(this.stage.readoutsOf(spec.key));
    const { glossary } = this.stage;
    this.texts.update((live) => {
      const lines = spec.lines.map((line, i) => {
        const detail = live(html("p", { class: "rv-line" }), glossary.marked(line, `${spec.key} ${i}`));
        return this.outlined ? html("div", { class: "rv-point" }, live(html("b"), `${i + 1}. ${spec.outline[i]}`), detail) : detail;
      });
      const row = (cells) => {
        // A short row is a heading and one number, which share the width.
        const colspan = cells.length < spec.columns.length ? spec.columns.length / 2 : 1;
        const cell = (text, i) => live(html(i ? "td" : "th", { scope: i ? undefined : "row", colspan }), text);
        return html("tr", {}, ...cells.map(cell));
      };
      const head = html("tr", {}, ...spec.columns.map((name) => html("th", { scope: "col" }, name)));
      const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...spec.rows.map(row)));
      return [...lines, ...(spec.rows.length ? [table] : []), live(html("p", { class: "rv-caption" }), glossary.marked(spec.caption, spec.key))];
    });
  }

  draw(step) {
    this.texts.draw(step);
    this.readouts.draw(step);
    this.body.querySelectorAll(".rv-point").forEach((point, place) => {
      point.lastChild.hidden = place > step;
      point.classList.toggle("rv-current", place === step);
    });
    // A new line is scrolled into view, but only beside a chart that stays in view meanwhile.
    if (step !== (this.step ?? 0) && this.node.previousElementSibling) this.body.querySelector(".rv-current")?.scrollIntoView({ block: "nearest" });
    this.step = step;
  }
}
