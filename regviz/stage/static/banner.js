// A lesson: its question and choices before the experiment, and its answer after.

import { Controls } from "./controls.js";
import { html, setText } from "./dom.js";
import { markFinished } from "./storage.js";
import { LiveTexts } from "./text.js";

export class Banner {
  constructor(stage) {
    this.stage = stage;
    this.group = `rv-choice-${Math.random()}`; // each banner in a page has its own radio buttons
    this.title = html(stage.embedded ? "h3" : "h1");
    this.place = html("p", { class: "rv-caption" });
    this.status = html("p", { class: "rv-status", role: "status" });
    this.controls = new Controls(stage);
    this.before = new LiveTexts(html("div"));
    this.answer = new LiveTexts(html("div", { class: "rv-answer", "aria-live": "polite" }));
    this.node = html(
      "section",
      { class: "rv-banner", "aria-label": "Lesson" },
      html("div", { class: "rv-before" }, this.title, this.place, this.before.parent, this.status),
      html("div", { class: "rv-after" }, this.controls.parent, this.answer.parent),
    );
  }

  /** `choice` counts from 1. A student's `poll` has buttons in place of the lesson's. */
  update(spec, choice, poll) {
    if (spec?.key !== this.key) this.choice = null;
    // The button that led here has the focus, and Space would press it again.
    if (spec?.key !== this.key && this.node.contains(document.activeElement)) this.stage.focus();
    const own = poll?.student ? poll : null;
    if (own && this.round && own.round !== this.round) requestAnimationFrame(() => this.place.parentNode.scrollIntoView({ block: "start" }));
    else if (spec && this.key && spec.key !== this.key) requestAnimationFrame(() => this.title.scrollIntoView({ block: "center" }));
    else if (own?.refused && !this.refused) requestAnimationFrame(() => this.status.scrollIntoView({ block: "center" }));
    this.round = own?.round;
    this.refused = own?.refused;
    this.status.classList.toggle("rv-refused", Boolean(this.refused));
    this.key = spec?.key;
    this.node.hidden = !spec;
    if (!spec) return this.title.remove(); // a page has one h1
    if (!this.title.isConnected) this.place.before(this.title);
    const { glossary } = this.stage;
    setText(this.title, spec.title);
    setText(this.place, spec.place);
    this.before.update((live) => {
      const line = (heading, text) => html("p", {}, html("b", {}, `${heading}: `), live(html("span"), glossary.marked(text, heading)));
      const choices = spec.order.map((number) => html("label", {}, this.radio(number), live(html("span"), spec.choices[number - 1])));
      const group = html("div", { class: "rv-choices", role: "radiogroup", "aria-label": "Your prediction" }, ...choices);
      return [line("Predict", spec.predict), ...(choices.length ? [group] : []), line("Try", spec.move)];
    });
    const revealed = spec.answer.length > 0;
    if (this.stage.channel.caughtUp("choice")) this.choice = choice <= spec.choices.length ? choice : null;
    this.node.classList.toggle("rv-following", Boolean(own));
    // Close and Finish would leave an open poll with nobody to lead it.
    const leaves = ({ key, value }) => key === "finish" || (key === "lesson" && !value);
    const opensPoll = poll && !poll.status ? poll.controls : []; // a poll with a status has a row of its own
    const controls = poll?.invitation ? spec.controls.filter((control) => !leaves(control)) : [...spec.controls, ...opensPoll];
    this.spec = { ...spec, controls: own?.controls ?? controls, fixed: revealed || Boolean(own?.fixed), status: own?.status ?? "" };
    this.showChoice();
    this.answer.update((live) => [...(spec.replies[this.choice ?? 0] ?? []), ...spec.answer].map((text, i) => live(html("p"), glossary.marked(text, `answer ${i}`))));
    // With `:empty` inside a `:has()` rule, each change to a paragraph would restyle the stage.
    this.node.classList.toggle("rv-unanswered", !this.answer.parent.hasChildNodes());
    if (spec.answered) markFinished(spec.key);
    if (revealed && this.revealed === false) requestAnimationFrame(() => this.answer.parent.scrollIntoView({ block: "nearest" }));
    this.revealed = revealed;
  }

  /** Reveal waits for a student's choice, which it then fixes. */
  showChoice() {
    const { choices, fixed, controls, status } = this.spec;
    setText(this.status, status && !this.stage.channel.caughtUp("choice") ? "Sending your vote…" : status);
    const waits = choices.length > 0 && !this.choice && !this.stage.scene.presenting;
    const focused = this.node.contains(document.activeElement) && document.activeElement;
    this.before.parent.querySelectorAll("input").forEach((radio) => Object.assign(radio, { checked: Number(radio.value) === this.choice, disabled: fixed }));
    this.controls.update(controls.map((control) => (control.key === "reveal" && waits ? { ...control, disabled: true } : control)));
    if (focused?.disabled) this.stage.focus();
  }

  radio(number) {
    const onchange = () => {
      this.choice = number;
      this.stage.channel.commit({ choice: String(number) });
      this.showChoice();
    };
    const onclick = (event) => event.pointerType && this.stage.focus(); // the arrow keys click too
    return html("input", { type: "radio", name: this.group, value: number, onchange, onclick });
  }

  draw(step) {
    this.before.draw(step);
    this.answer.draw(step);
  }
}
