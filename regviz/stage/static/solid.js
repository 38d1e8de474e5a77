// The marks of a 3D chart, as Plotly traces.

import { markAt } from "./numbers.js";

const SYMBOLS = { circle: "circle", square: "square" };

// Plotly breaks a line at null.
const listed = (values) => Array.from(values ?? [], (value) => (Number.isFinite(value) ? value : null));

function rows(values) {
  const side = Math.round(Math.sqrt(values.length));
  return Array.from({ length: side }, (_, row) => values.slice(row * side, (row + 1) * side));
}

export function traceAt(mark, step, theme) {
  const place = markAt(mark, step) ?? {};
  const [x, y, z] = [place.x, place.y, place.z].map(listed);
  const color = theme.color(mark.color);
  const common = { hoverinfo: "skip", opacity: mark.opacity };
  if (mark.kind === "sheet") {
    const colorscale = [[0, color], [1, color]];
    return { ...common, type: "surface", x: rows(x), y: rows(y), z: rows(z), colorscale, showscale: false };
  }
  const trace = { ...common, type: "scatter3d", x, y, z };
  if (mark.symbol === "star") {
    const textfont = { color, size: 1.5 * mark.size * theme.scale };
    return { ...trace, mode: "text", text: x.map(() => "★"), textposition: "middle center", textfont };
  }
  if (mark.kind === "points") {
    const symbol = (SYMBOLS[mark.symbol] ?? "diamond") + (mark.hollow ? "-open" : "");
    return { ...trace, mode: "markers", marker: { color, symbol, size: 0.45 * mark.size * theme.scale } };
  }
  const line = { color, width: 2 * mark.width * theme.scale, dash: mark.dashed ? "dash" : "solid" };
  if (mark.kind !== "arrow") return { ...trace, mode: "lines", line };
  return { ...trace, mode: "lines+markers", line, marker: { color, symbol: "diamond", size: [0, 8] } };
}
