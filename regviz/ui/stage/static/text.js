// Text with a number for each step inside it, and the boards that are made of such text.

import { Controls } from "./controls.js";
import { html, setText } from "./dom.js";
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

/** Elements whose text follows the playhead. */
export class LiveTexts {
  entries = [];

  add(node, text) {
    this.entries.push([node, text]);
    return node;
  }

  draw(step) {
    for (const [node, text] of this.entries) setText(node, textAt(text, step));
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
    const lines = spec.lines.map(([heading, text]) => html("p", {}, html("b", {}, `${heading}: `), text));
    if (this.lines.textContent !== lines.map((line) => line.textContent).join("")) this.lines.replaceChildren(...lines);
  }
}

export class Board {
  constructor(stage) {
    this.title = html("h2");
    this.controls = new Controls(stage);
    this.body = html("div", { class: "rv-board-body", tabindex: 0, role: "group" });
    const header = html("div", { class: "rv-header" }, this.title);
    this.node = html("section", { class: "rv-panel rv-board" }, header, this.body, this.controls.parent);
  }

  update(spec) {
    const texts = (this.texts = new LiveTexts());
    this.reveal = spec.reveal;
    this.node.dataset.panel = spec.key;
    this.node.classList.toggle("rv-wide", spec.wide);
    this.body.setAttribute("aria-label", spec.title);
    setText(this.title, spec.title);
    this.controls.update(spec.controls);
    this.lines = spec.lines.map((line) => texts.add(html("p", { class: "rv-line" }), line));
    const row = (cells) => {
      const colspan = spec.columns.length - cells.length + 1;
      const cell = (text, i) => texts.add(i ? html("td") : html("th", { scope: "row", colspan }), text);
      return html("tr", {}, ...cells.map(cell));
    };
    const head = html("tr", {}, ...spec.columns.map((name) => html("th", { scope: "col" }, name)));
    const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...spec.rows.map(row)));
    const caption = texts.add(html("p", { class: "rv-caption" }), spec.caption);
    this.body.replaceChildren(...this.lines, spec.rows.length ? table : "", caption);
  }

  draw(step) {
    this.texts.draw(step);
    if (!this.reveal) return;
    this.lines.forEach((line, place) => {
      line.hidden = place > step;
      line.classList.toggle("rv-current", place === step);
    });
  }
}
