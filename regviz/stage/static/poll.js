// The presenter's side of a poll: how to join it, how many have chosen, and the split.

import { Controls } from "./controls.js";
import { html, setText } from "./dom.js";
import { LiveTexts } from "./text.js";

export class Poll {
  constructor(stage) {
    const enlarge = () => this.node.classList.toggle("rv-scanning");
    this.scan = html("button", { type: "button", class: "rv-scan", title: "Enlarge the code, or shrink it again.", onclick: enlarge });
    this.link = html("a", { target: "_blank" });
    this.typedAt = html("span");
    this.code = html("b", { class: "rv-poll-code" });
    this.ways = html("div", { class: "rv-ways" }, this.link, html("p", {}, "or type ", this.code, this.typedAt));
    this.status = html("p", { role: "status" });
    this.splits = new LiveTexts(html("div"));
    this.counts = html("section", { class: "rv-counts", "aria-label": "Class predictions" }, this.status, this.splits.parent);
    this.controls = new Controls(stage);
    this.download = html("button", { type: "button", title: "Every round's counts, as CSV.", onclick: () => this.save() }, "Download counts");
    const buttons = html("div", { class: "rv-poll-buttons" }, this.controls.parent, this.download);
    this.node = html("div", { class: "rv-poll" }, this.scan, this.ways, this.counts, buttons);
  }

  /** `banner` has the words of the choices. */
  update(spec, banner) {
    this.spec = spec;
    this.node.hidden = !spec?.status || !banner || spec.student;
    if (this.node.hidden) return;
    this.scan.hidden = this.ways.hidden = !spec.code;
    this.download.hidden = spec.csv.trim().split("\n").length < 2;
    if (this.link.getAttribute("href") !== spec.link && spec.code) {
      this.scan.replaceChildren(html("img", { src: spec.picture, alt: "QR code of the students' link" }));
      Object.assign(this.link, { href: spec.link, textContent: spec.link });
    }
    setText(this.code, spec.code);
    setText(this.typedAt, ` at ${spec.typed_at}`);
    setText(this.status, spec.status);
    this.controls.update(spec.code ? spec.controls : []); // the banner has the one that opens a poll
    this.splits.update((live) => {
      const cell = (counts, k) => {
        const share = Math.round((100 * counts[k]) / (counts.reduce((sum, count) => sum + count) || 1));
        return html("td", { style: `--rv-share: ${share}%` }, html("b", {}, String(counts[k])), ` (${share}%)`);
      };
      const head = html("tr", {}, html("th", { scope: "col" }, "Prediction"), ...spec.splits.map(([title]) => html("th", { scope: "col" }, title)));
      const rows = banner.order.map((number) => html("tr", {}, live(html("th", { scope: "row" }), banner.choices[number - 1]), ...spec.splits.map(([, counts]) => cell(counts, number - 1))));
      return spec.splits.length ? [html("table", {}, head, ...rows)] : [];
    });
    this.splits.draw(0);
  }

  save() {
    const href = URL.createObjectURL(new Blob([this.spec.csv], { type: "text/csv" }));
    html("a", { href, download: "regviz-poll.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
