// Labels that are written on a chart, beside the line or the point that they name.

import { clamp, setAttributes, svg } from "./dom.js";
import { within } from "./paths.js";

const RULER = document.createElement("canvas").getContext("2d"); // measures text without a layout
const ALONG = [0.85, 0.15, 0.7, 0.3, 0.55, 0.42]; // places to try, as shares of a line's visible length

/** Points that are spread along a label, and stand for it when collisions are counted. */
function outline({ x, y, angle }, half) {
  const count = Math.ceil(half / 7);
  return Array.from({ length: 2 * count + 1 }, (_, i) => {
    const reach = (half * (i - count)) / count;
    return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
  });
}

function besidePoint({ x, y }, half, gap, width, height) {
  const at = x.findIndex((value, i) => Number.isFinite(value + y[i]));
  if (at < 0) return [];
  const [across, down] = [clamp(x[at], 0, width), clamp(y[at], 0, height)];
  const middle = clamp(across, half + 4, width - half - 4);
  const spots = [[middle, down - gap], [middle, down + gap], [across + gap + half - 4, down], [across - gap - half + 4, down]];
  return spots.map(([x, y]) => ({ x, y, angle: 0 }));
}

/** The parts of a line that are on the chart, each with its last point and the length up to there. */
function visiblePieces({ x, y }, width, height) {
  const pieces = [];
  let length = 0;
  for (let i = 1; i < x.length; i++) {
    const [dx, dy] = [x[i] - x[i - 1], y[i] - y[i - 1]];
    const [from, to] = within(x[i - 1], y[i - 1], x[i], y[i], 0, width, height);
    const size = Math.hypot(dx, dy) * (to - from);
    if (size > 0) pieces.push({ x: x[i - 1] + to * dx, y: y[i - 1] + to * dy, dx, dy, end: (length += size) });
  }
  return pieces;
}

function pointAt(pieces, share) {
  const length = share * pieces.at(-1).end;
  const { x, y, dx, dy, end } = pieces.find((piece) => piece.end >= length);
  const back = (end - length) / Math.hypot(dx, dy);
  return { x: x - back * dx, y: y - back * dy, angle: Math.atan(dy / dx) };
}

/** Points that are spread along the visible part of a line. */
export function alongLine(pixels, { width, height }) {
  const pieces = visiblePieces(pixels, width, height);
  const count = Math.min(100, Math.ceil((pieces.at(-1)?.end ?? 0) / 10));
  return Array.from({ length: count }, (_, i) => pointAt(pieces, i / count)).map(({ x, y }) => [x, y]);
}

function besideLine(pixels, gap, width, height) {
  const pieces = visiblePieces(pixels, width, height);
  return (pieces.length ? ALONG : []).flatMap((share) => {
    const { x, y, angle } = pointAt(pieces, share);
    return [1, -1].map((side) => ({ x: x + side * gap * Math.sin(angle), y: y - side * gap * Math.cos(angle), angle }));
  });
}

export class Label {
  constructor(mark, attributes) {
    this.node = svg("text", { ...attributes, "text-anchor": "middle", dy: "0.35em", "data-label": mark.label }, mark.label);
    RULER.font = `${attributes["font-weight"]} ${attributes["font-size"]}px ${attributes["font-family"]}`;
    this.width = RULER.measureText(mark.label).width;
  }

  /** Find a place that is on the chart and clear of other labels and lines, with few dots under it. Gives its outline. */
  place(mark, pixels, { width, height, scale }, { labels, lines, dots }) {
    const half = this.width / 2;
    const gap = scale * (mark.kind === "points" ? 12 + mark.size / 2 : 12);
    const beside = () => (mark.kind === "points" ? besidePoint(pixels, half, gap, width, height) : besideLine(pixels, gap, width, height));
    const spots = pixels ? beside() : [];
    setAttributes(this.node, { visibility: spots.length ? "visible" : "hidden" });
    if (!spots.length) return [];
    const hits = (points, others, room) => others.filter(([x, y]) => points.some(([a, b]) => (a - x) ** 2 + (b - y) ** 2 < (room * scale) ** 2)).length;
    const blocked = (spot) => {
      const points = outline(spot, half);
      return points.filter(([x, y]) => x < 2 || x > width - 2 || y < 8 * scale || y > height - 8 * scale).length + hits(points, labels, 15) + hits(points, lines, 8);
    };
    // A label that moves keeps its place along its mark while that is free, so that it does not jump.
    if (!spots[this.chosen] || blocked(spots[this.chosen])) {
      const costs = spots.map((spot) => 100 * blocked(spot) + hits(outline(spot, half), dots(), 11));
      this.chosen = costs.indexOf(Math.min(...costs));
    }
    const spot = spots[this.chosen];
    setAttributes(this.node, { transform: `translate(${spot.x.toFixed(1)} ${spot.y.toFixed(1)}) rotate(${((180 * spot.angle) / Math.PI).toFixed(1)})` });
    return outline(spot, half);
  }
}
