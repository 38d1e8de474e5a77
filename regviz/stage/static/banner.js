// A lesson: its question and choices before the experiment, and its answer after.

import { Controls } from "./controls.js";
import { html, setText } from "./dom.js";
import { LiveTexts } from "./text.js";

const FINISHED = "regviz-finished"; // the front page reads it

function markFinished(key) {
  try {
    const keys = new Set(JSON.parse(localStorage.getItem(FINISHED))).add(key);
    localStorage.setItem(FINISHED, JSON.stringify([...keys]));
  } catch {
    // A browser may forbid storage, and the lesson works without it.
  }
}

export class Banner {
  constructor(stage) {
    this.stage = stage;
    this.title = html("h2");
    this.place = html("p", { class: "rv-caption" });
    this.controls = new Controls(stage);
    this.before = new LiveTexts(html("div"));
    this.answer = new LiveTexts(html("div", { class: "rv-answer", "aria-live": "polite" }));
    this.node = html(
      "section",
      { class: "rv-banner", "aria-label": "Lesson" },
      html("div", { class: "rv-before" }, this.place, this.title, this.before.parent),
      html("div", { class: "rv-after" }, this.controls.parent, this.answer.parent),
    );
  }

  update(spec) {
    // The button that led here has the focus, and Space would press it again.
    if (spec?.key !== this.key && this.node.contains(document.activeElement)) this.stage.focus();
    if (spec && this.key && spec.key !== this.key) requestAnimationFrame(() => this.title.scrollIntoView({ block: "center" }));
    this.key = spec?.key;
    this.node.hidden = !spec;
    if (!spec) return;
    setText(this.title, spec.title);
    setText(this.place, spec.place);
    this.controls.update(spec.controls);
    this.before.update((live) => {
      const line = (heading, text) => html("p", {}, html("b", {}, `${heading}: `), live(html("span"), text));
      const choices = spec.choices.map((text, i) => html("label", {}, this.radio(i + 1), live(html("span"), text)));
      const group = html("div", { class: "rv-choices", role: "radiogroup", "aria-label": "Your prediction" }, ...choices);
      return [line("Predict", spec.predict), ...(choices.length ? [group] : []), line("Try", spec.move)];
    });
    if (this.stage.channel.caughtUp("choice")) {
      this.node.querySelectorAll("input").forEach((radio, i) => (radio.checked = i + 1 === spec.choice));
    }
    this.answer.update((live) => spec.answer.map((text) => live(html("p"), text)));
    if (spec.answer.length) markFinished(spec.key);
    if (spec.answer.length && this.revealed === false) requestAnimationFrame(() => this.answer.parent.scrollIntoView({ block: "nearest" }));
    this.revealed = spec.answer.length > 0;
  }

  radio(number) {
    const onchange = () => this.stage.channel.commit({ choice: String(number) });
    const onclick = (event) => event.pointerType && this.stage.focus(); // the arrow keys click too
    return html("input", { type: "radio", name: "rv-choice", onchange, onclick });
  }

  draw(step) {
    this.before.draw(step);
    this.answer.draw(step);
  }

  /** A clicker goes from question to answer to the next question, or back. */
  turn(forward) {
    const [reveal, previous, next] = this.controls.parent.children;
    const button = forward === this.revealed ? (forward ? next : previous) : reveal;
    if (button.textContent !== "Finish") button.click(); // no clicker could come back from there
  }
}
