// The screen from which a class joins a poll. It fills the projector.

import { html, setText } from "./dom.js";

const CLICKER_KEYS = ["PageDown", "PageUp", "ArrowRight", "ArrowLeft"];

export class JoinScreen {
  constructor(stage) {
    this.stage = stage;
    this.picture = html("img", { alt: "QR code of the students' link" });
    this.address = html("p", { class: "rv-join-address" });
    this.code = html("p", { class: "rv-join-code" });
    this.joined = html("p", { class: "rv-joined", role: "status" });
    this.warning = html("p", { class: "rv-join-warning", role: "alert" });
    this.input = html("input", { type: "text", "aria-label": "Address for students", spellcheck: "false", autocapitalize: "off" });
    this.alternatives = html("div");
    const onsubmit = (event) => {
      event.preventDefault();
      this.useAddress(this.input.value);
    };
    this.form = html("form", { hidden: "", onsubmit }, this.input, html("button", {}, "Use this address"), this.alternatives);
    const buttons = html(
      "div",
      { class: "rv-join-buttons" },
      html("button", { type: "button", title: "Go to the question (PageDown or Escape)", onclick: () => this.node.close() }, "Go to the question"),
      html("button", { type: "button", onclick: () => this.toggleForm() }, "Change the address"),
    );
    const typing = html("div", { class: "rv-join-typing" }, html("p", {}, "Scan the QR code, or go to"), this.address, html("p", {}, "Press “Join a class poll”, and type"), this.code);
    const words = html("div", { class: "rv-join-words" }, html("h2", {}, "Join the poll"), typing, this.joined, this.warning, this.form, buttons);
    const events = { onkeydown: (event) => this.onKey(event), onclose: () => stage.focus() };
    this.node = html("dialog", { class: "rv-join", "aria-label": "Join the poll", tabindex: -1, ...events }, this.picture, words);
  }

  open() {
    this.form.hidden = true;
    this.node.showModal();
    this.node.focus();
  }

  /** No key reaches the lesson behind the screen, so the clicker's first press only closes it. */
  onKey(event) {
    event.stopPropagation();
    if (!CLICKER_KEYS.includes(event.key) || (event.target === this.input && event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    this.node.close();
  }

  toggleForm() {
    this.form.hidden = !this.form.hidden;
    this.input.value = this.home;
    (this.form.hidden ? this.node : this.input).focus();
  }

  useAddress(text) {
    this.submitted = true;
    this.stage.channel.click("poll", `address=${text}`);
  }

  update(spec) {
    if (!spec) return this.node.close();
    this.home = spec.home;
    if (this.picture.getAttribute("src") !== spec.picture) this.picture.src = spec.picture;
    setText(this.address, spec.typed_at);
    this.address.style.setProperty("--rv-letters", spec.typed_at.length);
    setText(this.code, spec.code);
    setText(this.joined, spec.joined);
    setText(this.warning, spec.mistake || spec.warning);
    if (this.listed !== spec.alternatives.join()) {
      this.listed = spec.alternatives.join();
      this.alternatives.replaceChildren(...spec.alternatives.map((home) => html("button", { type: "button", onclick: () => this.useAddress(home) }, `Use ${home}`)));
    }
    if (this.submitted && this.stage.channel.caughtUp("poll")) {
      this.submitted = false;
      if (!spec.mistake && !this.form.hidden) this.toggleForm();
    }
  }
}
