// Text with a number for each step inside it, and the boards that are made of such text.

import { Controls } from "./controls.js";
import { html, setChildren, setText } from "./dom.js";
import { formatNumber } from "./numbers.js";

function partAt(part, step) {
  if (typeof part === "string") return part;
  const value = part.values[Math.min(step, part.values.length - 1)];
  if (part.names) return part.names[value] ?? "";
  const shown = formatNumber(value, part.digits);
  return part.brackets && value < 0 ? `(${shown})` : shown;
}

export const textAt = (text, step) =>
  [text].flat().map((part) => partAt(part, step)).join("");

/** The children of an element, with texts in them that follow the playhead. */
export class LiveTexts {
  entries = [];

  constructor(parent) {
    this.parent = parent;
  }

  /** `build(live)` makes the children. While only the texts differ, the old ones stay. */
  update(build) {
    const entries = [];
    const children = build((node, text) => {
      entries.push({ node, text });
      return node;
    });
    const shape = children.map((child) => child.outerHTML).join("");
    if (shape === this.shape) entries.forEach((entry, i) => (entry.node = this.entries[i].node));
    else this.parent.replaceChildren(...children);
    Object.assign(this, { entries, shape });
  }

  draw(step) {
    for (const { node, text } of this.entries) setText(node, textAt(text, step));
  }
}

export class Banner {
  constructor(stage) {
    this.title = html("h2");
    this.controls = new Controls(stage);
    this.lines = html("div", { "aria-live": "polite" });
    const header = html("div", { class: "rv-header" }, this.title, this.controls.parent);
    this.node = html("section", { class: "rv-banner", "aria-label": "Lesson" }, header, this.lines);
  }

  update(spec) {
    this.node.hidden = !spec;
    if (!spec) return;
    setText(this.title, spec.title);
    this.controls.update(spec.controls);
    setChildren(this.lines, spec.lines.map(([heading, text]) => html("p", {}, html("b", {}, `${heading}: `), text)));
  }
}

export class Board {
  constructor(stage) {
    this.title = html("h2");
    this.controls = new Controls(stage);
    this.body = html("div", { class: "rv-board-body", tabindex: 0, role: "group" });
    this.texts = new LiveTexts(this.body);
    const header = html("div", { class: "rv-header" }, this.title);
    this.node = html("section", { class: "rv-panel rv-board" }, header, this.body, this.controls.parent);
  }

  update(spec) {
    this.reveal = spec.reveal;
    this.node.dataset.panel = spec.key;
    this.node.classList.toggle("rv-wide", spec.wide);
    this.body.setAttribute("aria-label", spec.title);
    setText(this.title, spec.title);
    this.controls.update(spec.controls);
    this.texts.update((live) => {
      const lines = spec.lines.map((line) => live(html("p", { class: "rv-line" }), line));
      const row = (cells) => {
        const colspan = spec.columns.length - cells.length + 1;
        const cell = (text, i) => live(i ? html("td") : html("th", { scope: "row", colspan }), text);
        return html("tr", {}, ...cells.map(cell));
      };
      const head = html("tr", {}, ...spec.columns.map((name) => html("th", { scope: "col" }, name)));
      const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...spec.rows.map(row)));
      return [...lines, ...(spec.rows.length ? [table] : []), live(html("p", { class: "rv-caption" }), spec.caption)];
    });
  }

  draw(step) {
    this.texts.draw(step);
    this.body.querySelectorAll(".rv-line").forEach((line, place) => {
      line.toggleAttribute("hidden", this.reveal && place > step);
      line.classList.toggle("rv-current", this.reveal && place === step);
    });
  }
}
