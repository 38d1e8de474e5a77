// A published lesson has no server. Each report is answered from scenes that were made beforehand.
//
// Buttons and menus lead from one `mode` to another. In each mode, sliders and rings are `axes`,
// and every combination of their stops has a scene. Stop 0 is where the mode itself has the control.

import { gunzipped, pooledScene } from "./numbers.js";

const distance = (one, other, sizes) => Math.hypot(...one.map((value, i) => (value - other[i]) / sizes[i]));

/** The stop nearest to a place. An arrow key's small move goes on to the next stop in its direction. */
export function nearestStop({ places, sizes }, wanted, from, nudged) {
  const nearest = (allowed) => {
    const far = places.map((place) => (place && allowed(place) ? distance(place, wanted, sizes) : Infinity));
    return Number.isFinite(Math.min(...far)) ? far.indexOf(Math.min(...far)) : from;
  };
  const found = nearest(() => true);
  const here = places[from];
  if (!nudged || !here || distance(places[found], here, sizes) > 0) return found;
  const moves = wanted.map((value, i) => (value - here[i]) / sizes[i]);
  const way = moves.map(Math.abs).indexOf(Math.max(...moves.map(Math.abs)));
  return nearest((place) => ((place[way] - here[way]) / sizes[way]) * Math.sign(moves[way]) > 0.8 * distance(place, here, sizes));
}

export class Lookup {
  /** `pages` has the address of each lesson by its key, and of the index by "". */
  constructor(stage, pages) {
    Object.assign(this, { stage, pages });
    this.restart();
    stage.channel.snaps = true;
    stage.channel.send = (report) => queueMicrotask(() => this.answer(report));
  }

  restart() {
    Object.assign(this, { mode: 0, stops: {}, choice: null, revealed: false });
  }

  async load(packed) {
    this.states = JSON.parse(await gunzipped(packed));
    this.stage.root.dataset.loaded = "";
    this.answer(this.stage.channel.inFlight);
  }

  answer(report) {
    if (!report) return;
    const events = Object.entries(report.changes).map(([name, text]) => [...name.split(" "), text]);
    const leaving = events.find(([key, , text]) => ["lesson", "finish"].includes(key) && text in this.pages);
    if (leaving) {
      this.stage.channel.acknowledge(report.id);
      return location.assign(this.pages[leaving[2]]);
    }
    if (!this.states) return;
    this.epoch = "";
    for (const event of events) (event.length > 2 ? this.click : this.move).call(this, event[0], event.at(-1));
    const { axes, cells, step } = this.states.modes[this.mode];
    const [question, answer, link] = this.states.scenes[cells[axes.reduce((cell, { key, count }) => cell * count + (this.stops[key] ?? 0), 0)]];
    this.stage.root.dataset.link = link;
    const scene = pooledScene(this.states.pool, this.revealed ? answer : question);
    this.stage.receive({ scene, step, choice: this.choice, epoch: this.epoch, answers: report.id });
  }

  click(key, text) {
    const before = this.states.modes[this.mode];
    if (key === "reveal") this.revealed = true;
    if (key === "lesson") {
      this.restart();
      this.epoch = String(Math.random());
    }
    const edge = before.edges[`${key}=${text}`];
    if (!edge) return;
    const stops = {};
    for (const axis of this.states.modes[edge.mode].axes) {
      const stop = edge.keeps.includes(axis.key) && this.stops[axis.key];
      if (stop) stops[axis.key] = nearestStop(axis.controls[axis.key], before.axes.find(({ key }) => key === axis.key).controls[axis.key].places[stop], 0);
    }
    Object.assign(this, { mode: edge.mode, stops });
  }

  move(key, text) {
    if (key === "choice" && !this.revealed) this.choice = Number(text);
    const axis = this.states.modes[this.mode].axes.find(({ controls }) => key in controls);
    if (!axis) return;
    const nudged = !this.stage.channel.held;
    this.stops[axis.key] = nearestStop(axis.controls[key], text.split(",").map(Number), this.stops[axis.key] ?? 0, nudged);
  }
}
