// Practice: one exercise at a time, with a field for its answer. Python wrote all of the HTML.

import { html } from "./dom.js";
import { replyTo } from "./marking.js";
import { finishedLessons, markFinished } from "./storage.js";

const progressKey = (exercise) => `practice:${exercise.key}`;

export class Practice {
  attempts = new Map(); // of each exercise: its variant, the typed text, and whether its solution was seen

  constructor(parent, { exercises, tolerance, precision }) {
    Object.assign(this, { exercises, tolerance });
    const button = (name, onclick) => html("button", { type: "button", onclick }, name);
    this.tabs = exercises.map((_, place) => button(String(place + 1), () => this.open(place)));
    this.title = html("h2", { tabindex: -1 });
    this.question = html("div");
    // A phone's keyboard for numbers may have no minus sign, so this is a field for text.
    this.field = html("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false, maxlength: 40, oninput: () => this.say() });
    const onsubmit = (event) => {
      event.preventDefault();
      this.check();
    };
    // A sandboxed frame submits no form, so the field and the button each check for themselves.
    this.field.addEventListener("keydown", (event) => event.key === "Enter" && onsubmit(event));
    const form = html("div", { class: "rv-answer-field" }, html("label", {}, "Your answer", this.field), button("Check", onsubmit));
    this.reply = html("p", { class: "rv-reply", role: "status" });
    this.solution = html("div");
    this.link = html("a", { target: "_blank" }, "Open these numbers in the app ↗");
    const ontoggle = () => (this.attempt.seen ||= this.fold.open);
    this.fold = html("details", { class: "rv-fold", ontoggle }, html("summary", {}, "Worked solution"), this.solution, html("p", {}, this.link));
    this.next = button("Next exercise", () => this.open(this.place + 1, true));
    const buttons = html("div", { class: "rv-practice-buttons" }, button("Try other numbers", () => this.redraw()), this.next);
    const tabs = html("div", { class: "rv-practice-buttons", role: "group", "aria-label": "Exercises" }, ...this.tabs);
    parent.append(tabs, this.title, this.question, html("p", { class: "rv-precision" }, precision), form, this.reply, this.fold, buttons);
    const finished = finishedLessons();
    this.open(Math.max(0, exercises.findIndex((exercise) => !finished.has(progressKey(exercise)))));
  }

  get exercise() {
    return this.exercises[this.place];
  }

  get attempt() {
    return this.attempts.get(this.exercise);
  }

  open(place, scroll = false) {
    if (this.attempt) this.attempt.text = this.field.value;
    this.place = place;
    if (!this.attempt) this.attempts.set(this.exercise, { variant: Math.floor(Math.random() * this.exercise.variants.length) });
    this.draw(scroll);
  }

  redraw() {
    this.attempts.set(this.exercise, { variant: (this.attempt.variant + 1) % this.exercise.variants.length });
    this.draw(true);
  }

  draw(scroll) {
    const { question, solution, link } = this.exercise.variants[this.attempt.variant];
    this.title.textContent = `${this.place + 1}. ${this.exercise.title}`;
    this.question.innerHTML = question;
    this.solution.innerHTML = solution;
    Object.assign(this.link, { href: link ?? "", hidden: !link });
    this.field.value = this.attempt.text ?? "";
    this.fold.open = false;
    this.next.hidden = this.place === this.exercises.length - 1;
    this.say();
    if (scroll) this.title.focus();
  }

  check() {
    let { verdict, html: words } = replyTo(this.field.value, this.exercise.variants[this.attempt.variant], this.tolerance);
    if (verdict === "right" && !this.attempt.seen) markFinished(progressKey(this.exercise));
    if (verdict === "right" && !finishedLessons().has(progressKey(this.exercise))) words += " To finish this exercise, solve it with other numbers before you look at the solution.";
    this.say(verdict, words);
  }

  say(verdict = "", words = "") {
    this.reply.dataset.verdict = verdict;
    this.reply.innerHTML = words;
    const finished = finishedLessons();
    this.tabs.forEach((tab, place) => {
      const isDone = finished.has(progressKey(this.exercises[place]));
      tab.textContent = `${place + 1}${isDone ? " ✓" : ""}`;
      tab.setAttribute("aria-label", `Exercise ${place + 1}${isDone ? ", finished" : ""}`);
      tab.setAttribute("aria-pressed", place === this.place);
    });
  }
}
