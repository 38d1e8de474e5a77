// SVG path data for each kind of mark, from pixel coordinates.

import { clamp } from "./dom.js";

const FAR = 4000; // pixels: lines are cut here, since a browser chokes on longer dashed ones

const polygon = (corners, radius, turn = 0) =>
  Array.from({ length: corners }, (_, i) => {
    const angle = (2 * Math.PI * (i + turn)) / corners;
    const reach = Array.isArray(radius) ? radius[i % radius.length] : radius;
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  });

const OUTLINES = {
  square: polygon(4, 1.28, 0.5),
  diamond: polygon(4, 1.32),
  up: polygon(3, 1.42),
  down: polygon(3, 1.42, 0.5),
  left: polygon(3, 1.42, -0.75),
  right: polygon(3, 1.42, 0.75),
  pentagon: polygon(5, 1.18),
  hexagon: polygon(6, 1.12),
  plus: polygon(12, [1.35, 0.6, 1.35], 0.5),
  star: polygon(10, [1.15, 0.5]),
  pin: [[0, -1.1], [-1.1, -3.1], [1.1, -3.1]], // it stands above its point
};
// Symbols that are two strokes and not an outline.
export const STROKED = { cross: [[1, 1], [1, -1]], sight: [[1, 0], [0, 1]] };

const at = (x, y) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const near = (x, y) => Math.abs(x) < FAR && Math.abs(y) < FAR;

function points(xs, ys, { symbol, size }) {
  const r = size / 2;
  const outline = OUTLINES[symbol]?.map(([x, y]) => [x * r, y * r]);
  const shape =
    STROKED[symbol]?.map(([x, y]) => `m${at(-x * r, -y * r)}l${at(x * size, y * size)}m${at(-x * r, -y * r)}`).join("") ??
    outline?.map(([x, y], i) => (i ? `l${at(x - outline[i - 1][0], y - outline[i - 1][1])}` : `m${at(x, y)}`)).join("") ??
    `m${-r} 0a${r} ${r} 0 1 0 ${size} 0a${r} ${r} 0 1 0 ${-size} 0`;
  let d = "";
  for (let i = 0; i < xs.length; i++) if (near(xs[i], ys[i])) d += `M${at(xs[i], ys[i])}${shape}z`;
  return d;
}

/** The shares of a segment's length at which it enters and leaves a box. */
export function within(x0, y0, x1, y1, low, right, bottom) {
  let [from, to] = [0, 1];
  for (const [start, change, high] of [[x0, x1 - x0, right], [y0, y1 - y0, bottom]]) {
    const [a, b] = [(low - start) / change, (high - start) / change];
    from = Math.max(from, Math.min(a, b));
    to = Math.min(to, Math.max(a, b));
  }
  return [from, to];
}

/** The part of a segment that lies near the chart. */
function segment(x0, y0, x1, y1) {
  const [from, to] = within(x0, y0, x1, y1, -FAR, FAR, FAR);
  const along = (t) => at(x0 + t * (x1 - x0), y0 + t * (y1 - y0));
  return from < to ? `M${along(from)}L${along(to)}` : "";
}

function line(xs, ys) {
  let d = "";
  let joined = false;
  for (let i = 1; i < xs.length; i++) {
    const whole = near(xs[i - 1], ys[i - 1]) && near(xs[i], ys[i]);
    if (whole) d += `${joined ? "" : `M${at(xs[i - 1], ys[i - 1])}`}L${at(xs[i], ys[i])}`;
    else d += segment(xs[i - 1], ys[i - 1], xs[i], ys[i]);
    joined = whole;
  }
  return d;
}

function area(xs, ys) {
  let d = "";
  let open = false;
  for (let i = 0; i < xs.length; i++) {
    const drawn = Number.isFinite(xs[i] + ys[i]);
    if (drawn) d += `${open ? "L" : "M"}${at(xs[i], ys[i])}`;
    open = drawn;
  }
  return d;
}

function arrow(xs, ys, { width }) {
  let d = "";
  for (let i = 0; i + 1 < xs.length; i += 2) {
    const [x, y, dx, dy] = [xs[i + 1], ys[i + 1], xs[i + 1] - xs[i], ys[i + 1] - ys[i]];
    const length = Math.hypot(dx, dy);
    if (!(length > 4) || !near(x, y)) continue;
    const barb = Math.min(4 * width, length / 2) / length;
    const side = (sign) => at(x - barb * (dx + sign * 0.55 * dy), y - barb * (dy - sign * 0.55 * dx));
    d += `M${at(xs[i], ys[i])}L${at(x, y)}M${side(1)}L${at(x, y)}L${side(-1)}`;
  }
  return d;
}

/** From each point straight up or down to a line whose points are evenly spaced across. */
function drops(xs, ys, _, target) {
  const last = target.x.length - 1;
  let d = "";
  for (let i = 0; i < xs.length; i++) {
    const place = ((xs[i] - target.x[0]) / (target.x[last] - target.x[0])) * last;
    const left = Math.max(0, Math.min(last - 1, Math.floor(place)));
    d += segment(xs[i], ys[i], xs[i], target.y[left] + (place - left) * (target.y[left + 1] - target.y[left]));
  }
  return d;
}

/** The place nearest to the middle of the chart on a line, or nothing if the line crosses the chart. */
function nearestOutside(xs, ys, width, height) {
  let nearest = [];
  let least = Infinity;
  for (let i = 1; i < xs.length; i++) {
    const [x, y, dx, dy] = [xs[i - 1], ys[i - 1], xs[i] - xs[i - 1], ys[i] - ys[i - 1]];
    const [from, to] = within(x, y, xs[i], ys[i], -1, width + 1, height + 1);
    if (from <= to) return [];
    const t = clamp(((width / 2 - x) * dx + (height / 2 - y) * dy) / (dx * dx + dy * dy), 0, 1);
    const distance = Math.hypot(x + t * dx - width / 2, y + t * dy - height / 2);
    if (distance < least) [least, nearest] = [distance, [[x + t * dx, y + t * dy]]];
  }
  return nearest;
}

/** Arrows at the chart's edge, towards the points or the line that lie beyond it. */
export function pointers(kind, xs, ys, width, height, size) {
  const beyond = ([x, y]) => x < -1 || x > width + 1 || y < -1 || y > height + 1;
  const places = kind === "points" ? Array.from(xs, (x, i) => [x, ys[i]]).filter(beyond) : nearestOutside(xs, ys, width, height);
  return places
    .map(([x, y]) => {
      const [tipX, tipY] = [clamp(x, 0.2 * size, width - 0.2 * size), clamp(y, 0.2 * size, height - 0.2 * size)];
      const angle = Math.atan2(y - tipY, x - tipX);
      const back = (length, turn) => at(tipX - length * size * Math.cos(angle + turn), tipY - length * size * Math.sin(angle + turn));
      return `M${at(tipX, tipY)}L${back(1, 0.55)}L${back(0.8, 0.18)}L${back(1.7, 0.08)}L${back(1.7, -0.08)}L${back(0.8, -0.18)}L${back(1, -0.55)}z`;
    })
    .join("");
}

export const PATHS = { points, line, area, arrow, drops };
