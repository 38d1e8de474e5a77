// The marks of a flat chart: an SVG layer aligned to Plotly's axes.
// Plotly takes tens of milliseconds to redraw; changing a path takes a fraction of one.

import { html, setAttributes, setText, svg } from "./dom.js";
import { drawImages, imagesNode } from "./images.js";
import { Label, alongLine } from "./labels.js";
import { markAt, moves } from "./numbers.js";
import { PATHS, STROKED, pointers } from "./paths.js";
import { textAt } from "./text.js";

function paint(mark, theme) {
  const color = theme.color(mark.color);
  const width = mark.width * theme.scale;
  if (mark.kind === "text" || mark.kind === "label") {
    const halo = { stroke: theme.paper, "stroke-width": 3 * theme.scale, "stroke-linejoin": "round", "paint-order": "stroke" };
    const faint = mark.opacity < 1;
    return { fill: color, "font-size": (faint ? 13 : 14) * theme.scale, "font-weight": faint ? 400 : 600, "font-family": theme.font, ...halo };
  }
  if (mark.kind === "area" || mark.kind === "sheet") {
    return { fill: color, "fill-opacity": mark.opacity, "fill-rule": "evenodd" };
  }
  if (mark.kind === "points" && !(mark.symbol in STROKED)) {
    const edge = mark.symbol === "star" ? theme.ink : theme.paper;
    const stroke = mark.size < 5 || !mark.opacity ? "none" : edge;
    return { fill: color, "fill-opacity": mark.opacity, stroke, "stroke-width": 0.8 * theme.scale };
  }
  const dash = mark.kind === "points" ? [1.7, 0.9] : [3.5, 2.5];
  return {
    fill: "none",
    stroke: color,
    "stroke-width": width,
    "stroke-opacity": mark.opacity,
    "stroke-linejoin": "round",
    "stroke-dasharray": mark.dashed ? dash.map((part) => part * width).join(" ") : undefined,
  };
}

/** A line or point that the legend names never leaves the chart without an arrow towards it. */
function pointerOf(mark, theme) {
  if (!mark.label || !["points", "line"].includes(mark.kind)) return null;
  return svg("path", { fill: theme.color(mark.color), stroke: theme.paper, "data-pointer": mark.label });
}

/** Only the theme's own colors are dark enough, or light enough, to be read as text. */
function labelOf(mark, theme) {
  const color = ["accent", "muted"].includes(mark.color) ? mark.color : "ink";
  return mark.on_chart && mark.label ? new Label(mark, paint({ ...mark, kind: "label", color, opacity: 1 }, theme)) : null;
}

export const SWATCH_FIELDS = ["label", "kind", "color", "width", "size", "opacity", "dashed", "symbol"];

/** A mark's entry in the legend. It depends on those fields alone. */
export function swatch(mark, theme) {
  const kind = { drops: "line", sheet: "area" }[mark.kind] ?? mark.kind;
  const [xs, ys] = {
    points: [[12], [mark.symbol === "pin" ? 19 : 8]],
    area: [[2, 22, 22, 2], [2, 2, 14, 14]],
  }[kind] ?? [[1, 23], [8, 8]];
  const small = { ...mark, size: Math.min(Math.max(mark.size, 9), 13), width: Math.min(mark.width, 2.5) };
  const opacity = Math.max(mark.opacity, 0.45);
  const style = paint({ ...small, opacity }, { ...theme, scale: 1 });
  const picture = svg("svg", { viewBox: "0 0 24 16", "aria-hidden": true }, svg("path", { ...style, d: PATHS[kind](xs, ys, small) }));
  return html("li", {}, picture, html("span", {}, mark.label));
}

/** Data ↔ pixels from the top left corner of the plot area. */
function axisScale({ type, range, length, offset }, upright) {
  const log = type === "log";
  const [from, to] = upright ? [range[1], range[0]] : range;
  const perUnit = length / (to - from);
  return {
    offset,
    length,
    toPixel: (value) => ((log ? Math.log10(value) : value) - from) * perUnit,
    toValue: (pixel) => (log ? 10 ** (from + pixel / perUnit) : from + pixel / perUnit),
  };
}

export class Layer {
  node = svg("svg", { class: "rv-layer", "aria-hidden": true });
  items = [];

  align([across, up]) {
    this.x = axisScale(across, false);
    this.y = axisScale(up, true);
    const { x, y } = this;
    Object.assign(this.node.style, { left: `${x.offset}px`, top: `${y.offset}px`, width: `${x.length}px`, height: `${y.length}px` });
  }

  update(marks, theme) {
    const before = this.items;
    this.items = marks.map((mark, i) => {
      const attributes = { ...paint(mark, theme), "data-mark": mark.label || undefined, "data-terms": mark.terms.join(" ") || undefined };
      const look = JSON.stringify([attributes, mark.kind, mark.kind === "text" && mark.text, mark.on_chart]);
      const make = () => {
        if (mark.kind === "images") return imagesNode(theme.color(mark.color), theme);
        if (mark.kind === "label") return svg("text", { ...attributes, "text-anchor": "middle", dy: "0.35em" });
        return mark.kind === "text" ? svg("text", attributes, mark.text) : svg("path", attributes);
      };
      const node = before[i]?.look === look ? before[i].node : make();
      const style = { symbol: mark.symbol, size: mark.size * theme.scale, width: mark.width * theme.scale };
      const target = mark.kind === "drops" && marks.find((other) => other.label === mark.text);
      const pointer = before[i]?.look === look ? before[i].pointer : pointerOf(mark, theme);
      const label = before[i]?.look === look ? before[i].label : labelOf(mark, theme);
      return { mark, node, pointer, label, words: label?.node, look, style, target, moving: moves(mark), drawn: false };
    });
    const kept = before.length === marks.length && before.every(({ node }, i) => node === this.items[i].node);
    if (!kept) this.node.replaceChildren(...["node", "pointer", "words"].flatMap((part) => this.items.map((item) => item[part] ?? []).flat()));
    this.scale = theme.scale;
  }

  pixels(mark, step) {
    const place = markAt(mark, step);
    return place && { x: Float64Array.from(place.x).map(this.x.toPixel), y: Float64Array.from(place.y).map(this.y.toPixel) };
  }

  draw(step) {
    for (const item of this.items) {
      if (item.drawn && !item.moving) continue;
      item.drawn = true;
      const { mark, node, pointer, style, target } = item;
      const place = (item.place = this.pixels(mark, step));
      if (mark.kind === "text") this.write(item, place);
      else if (mark.kind === "images") drawImages(node, place, markAt(mark, step).z, mark.size, this.x.toPixel(1) - this.x.toPixel(0));
      else if (mark.kind === "label") this.center(item, place, step);
      else {
        const d = place ? PATHS[mark.kind](place.x, place.y, style, target && this.pixels(target, step)) : "";
        setAttributes(node, { d });
      }
      const few = pointer && place && (mark.kind !== "points" || place.x.length <= 8);
      const arrows = few ? pointers(mark.kind, place.x, place.y, this.x.length, this.y.length, 13 * this.scale) : "";
      if (pointer) setAttributes(pointer, { d: arrows });
    }
    this.placeLabels();
  }

  // Labels that stand still go first, so that those that move give way to them.
  placeLabels() {
    const room = { width: this.x.length, height: this.y.length, scale: this.scale };
    const spots = (...kinds) => this.items.flatMap(({ mark, place }) => (place && kinds.includes(mark.kind) ? Array.from(place.x, (x, i) => [x, place.y[i]]) : []));
    const labelled = this.items.filter((item) => item.label).sort((a, b) => a.moving - b.moving);
    const taken = labelled.length ? spots("label", "text") : [];
    const lines = labelled.map(({ mark, place }) => (mark.kind === "line" && place ? alongLine(place, room) : []));
    labelled.forEach(({ label, mark, place }, i) => {
      const others = lines.filter((_, at) => at !== i).flat();
      taken.push(...label.place(mark, place, room, { labels: taken, lines: others, dots: () => spots("points") }));
    });
  }

  center({ node, mark }, place, step) {
    const shown = place && Number.isFinite(place.x[0] + place.y[0]);
    setText(node, shown ? textAt(mark.text, step) : "");
    if (shown) setAttributes(node, { x: place.x[0], y: place.y[0] });
  }

  // Words go on the side of their point that has more room, and beyond any words that are there.
  write(item, place) {
    const { node, mark } = item;
    const shown = place && Number.isFinite(place.x[0] + place.y[0]);
    setAttributes(node, { visibility: shown ? "visible" : "hidden" });
    item.box = null;
    if (!shown) return;
    const side = place.x[0] > 0.62 * this.x.length ? -1 : 1;
    const half = (4.5 * mark.text.length + 2) * this.scale;
    const box = { x: place.x[0] + side * (13 + half), y: Math.max(14, place.y[0] + 5), half };
    const earlier = this.items.slice(0, this.items.indexOf(item)).flatMap((other) => other.box ?? []);
    for (const other of earlier.sort((a, b) => side * (a.x - b.x))) {
      const collides = Math.abs(other.y - box.y) < 13 * this.scale && Math.abs(other.x - box.x) < other.half + half;
      if (collides) box.x = other.x + side * (other.half + half);
    }
    if (mark.text) item.box = box;
    setAttributes(node, { "text-anchor": side < 0 ? "end" : "start", x: box.x - side * (half - 2), y: box.y });
  }
}
