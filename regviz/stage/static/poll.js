// The presenter's side of a poll: how to join it, how many have chosen, and the split.

import { Controls } from "./controls.js";
import { html, setText } from "./dom.js";
import { JoinScreen } from "./join.js";
import { keepCounts, keptCounts, notePoll } from "./storage.js";
import { LiveTexts } from "./text.js";

export class Poll {
  constructor(stage) {
    this.stage = stage;
    this.joinScreen = new JoinScreen(stage);
    const opensJoinScreen = { type: "button", title: "Fill the screen with the QR code.", onclick: () => this.joinScreen.open() };
    this.picture = html("img", { alt: "Enlarge the QR code" });
    this.scan = html("button", { ...opensJoinScreen, class: "rv-scan" }, this.picture);
    this.link = html("a", { target: "_blank" });
    this.code = html("b", { class: "rv-poll-code" });
    this.ways = html("div", { class: "rv-ways" }, this.link, html("p", {}, "Code ", this.code), html("button", opensJoinScreen, "Show the join screen"));
    this.status = html("p", { role: "status" });
    this.splits = new LiveTexts(html("div"));
    this.counts = html("section", { class: "rv-counts", "aria-label": "Class predictions" }, this.status, this.splits.parent);
    this.controls = new Controls(stage);
    this.download = html("button", { type: "button", title: "The counts of the polls that this browser has led, as CSV.", onclick: () => this.save() }, "Download counts");
    this.buttons = html("div", { class: "rv-poll-buttons" }, this.controls.parent);
    this.node = html("div", { class: "rv-poll" }, this.scan, this.ways, this.counts, this.buttons, this.joinScreen.node);
  }

  /** `banner` has the words of the choices. */
  update(spec, banner) {
    this.spec = spec;
    if (spec?.csv) keepCounts(spec.code, spec.csv);
    const presents = Boolean(spec && banner && !spec.student);
    this.node.hidden = !presents || !spec.status;
    this.download.hidden = !presents || !keptCounts();
    // With no poll to show, this button stands beside Ask the class, and leaves the charts their room.
    const row = this.node.hidden && presents ? this.stage.banner.controls.parent : this.buttons;
    if (this.download.parentNode !== row) row.append(this.download);
    this.showInvitation(presents ? spec.invitation : null);
    if (this.node.hidden) return;
    setText(this.status, spec.status);
    this.controls.update(spec.controls);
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

  /** A new poll begins with the join screen. */
  showInvitation(invitation) {
    this.scan.hidden = this.ways.hidden = !invitation;
    this.joinScreen.update(invitation);
    if (!invitation) return;
    if (this.link.getAttribute("href") !== invitation.link) {
      this.picture.src = invitation.picture;
      Object.assign(this.link, { href: invitation.link, textContent: invitation.link });
    }
    setText(this.code, invitation.code);
    if (invitation.code !== this.invitedTo && notePoll(invitation.code)) this.joinScreen.open();
    this.invitedTo = invitation.code;
  }

  save() {
    const href = URL.createObjectURL(new Blob([keptCounts()], { type: "text/csv" }));
    html("a", { href, download: "regviz-poll.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
