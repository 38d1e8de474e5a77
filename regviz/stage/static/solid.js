// The marks of a 3D chart, as Plotly traces.

import { clamp } from "./dom.js";
import { markAt } from "./numbers.js";

const SYMBOLS = { circle: "circle", square: "square" };
const GLYPHS = { star: "★", sight: "+", cross: "×", pin: "▼" };

// Plotly scales a scene to its farthest point, even one that it does not draw, and the rest would
// round to a flat plane. So points this many spans away are left out.
const DISTANT = 30;

/** One coordinate. Plotly breaks a line at null. */
function listed(values, [low, high]) {
  return Array.from(values ?? [], (value) => (Math.abs(value - low) < DISTANT * (high - low) ? value : null));
}

function rows(values) {
  const side = Math.round(Math.sqrt(values.length));
  return Array.from({ length: side }, (_, row) => values.slice(row * side, (row + 1) * side));
}

export function traceAt(mark, step, theme, axes) {
  const place = markAt(mark, step) ?? {};
  const ranges = [..."xyz"].map((name) => axes[`${name}axis`].range);
  const given = [place.x, place.y, place.z];
  const [x, y, z] = given.map((values, i) => listed(values, ranges[i]));
  const color = theme.color(mark.color);
  const common = { hoverinfo: "skip", opacity: mark.opacity };
  if (mark.kind === "sheet") {
    const colorscale = [[0, color], [1, color]];
    return { ...common, type: "surface", x: rows(x), y: rows(y), z: rows(z), colorscale, showscale: false };
  }
  const trace = { ...common, type: "scatter3d", x, y, z };
  // Half of a word or a glyph would be under the surface that it stands on.
  const lift = (value) => (value === null || mark.size < 20 && mark.kind !== "text" ? value : Math.min(value + 0.06 * (ranges[2][1] - ranges[2][0]), ranges[2][1]));
  const written = (text, size, textposition) => ({ ...trace, z: z.map(lift), mode: "text", text, textposition, textfont: { color, size: size * theme.scale } });
  if (x.length === 1 && mark.label) {
    const nearest = given.map(([value], i) => [clamp(value, ...ranges[i])]);
    if (nearest.some(([value], i) => value !== given[i][0])) {
      return { ...written("off the chart", 14, "bottom center"), x: nearest[0], y: nearest[1], z: nearest[2] };
    }
  }
  if (mark.kind === "text") return written(mark.text, 14, "middle right");
  if (mark.symbol in GLYPHS) return written(GLYPHS[mark.symbol], 1.5 * mark.size, mark.symbol === "pin" ? "top center" : "middle center");
  if (mark.kind === "points") {
    const symbol = SYMBOLS[mark.symbol] ?? "diamond";
    return { ...trace, mode: "markers", marker: { color, symbol, size: 0.45 * mark.size * theme.scale } };
  }
  const line = { color, width: 2 * mark.width * theme.scale, dash: mark.dashed ? "dash" : "solid" };
  if (mark.kind !== "arrow") return { ...trace, mode: "lines", line };
  return { ...trace, mode: "lines+markers", line, marker: { color, symbol: "diamond", size: [0, 8] } };
}
