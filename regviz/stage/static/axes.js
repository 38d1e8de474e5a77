// A flat chart's axes, in Plotly's place where it would be too slow: before it has loaded, and during a drag.

import { svg } from "./dom.js";
import { timesTenTo } from "./numbers.js";

const ESCAPED = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** Where the layout puts each axis, in the form that `drawn` gives. */
export function plannedAxes({ width, height, margin, xaxis, yaxis }) {
  const room = [width - margin.l - margin.r, height - margin.t - margin.b];
  const spans = [xaxis, yaxis].map(({ range }) => Math.abs(range[1] - range[0]));
  const unit = Math.min(room[0] / spans[0], room[1] / spans[1]);
  return [xaxis, yaxis].map(({ type, range }, i) => {
    const length = yaxis.scaleanchor ? unit * spans[i] : room[i];
    return { type, range, length, offset: [margin.l, margin.t][i] + (room[i] - length) / 2 };
  });
}

/** The value and the text of each tick in the axis's range. */
function ticks({ type, range, tickvals, ticktext, dtick, nticks }) {
  if (tickvals) return tickvals.map((value, i) => [value, ticktext?.[i] ?? String(value)]);
  const [low, high] = [Math.min(...range), Math.max(...range)];
  const rough = (high - low) / nticks;
  const round = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(rough))).find((each) => each > rough);
  const step = dtick ?? (type === "log" ? Math.ceil(round) : round);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => {
    const value = type === "log" ? 10 ** ((first + i) * step) : (first + i) * step;
    const rounded = Number(value.toPrecision(12));
    const [mantissa, exponent] = rounded.toExponential().split("e");
    return [value, (Math.abs(exponent) > 3 ? timesTenTo(mantissa, exponent) : String(rounded)).replace("-", "−")];
  });
}

/** About the width of an axis's longest tick label, at 16 px type. */
export function labelWidth(axis) {
  const texts = ticks(axis).map(([, text]) => text);
  if (texts.some((text) => text.includes("×"))) return 54; // Plotly may write any of them as −0.5×10⁴
  return 7 * Math.max(1, ...texts.map((text) => text.replace(".", "").length));
}

/** The frame, grid, ticks and titles. `x` and `y` are the layer's scales. */
export function quickAxes({ width, height, margin, font, xaxis, yaxis }, x, y) {
  const node = svg("svg", { class: "rv-axes", "aria-hidden": true, width, height, "font-size": font.size, "text-anchor": "middle", fill: font.color });
  if (xaxis.visible === false) return node;
  const write = (text, across, down, more) => {
    const lines = text.split("<br>").map((line) => line.replace(/&\w+;/g, (code) => ESCAPED[code]));
    node.append(...lines.map((line, i) => svg("text", { x: across, y: down, dy: `${0.35 + 1.3 * i}em`, ...more }, line)));
  };
  const stroke = (d) => node.append(svg("path", { d, fill: "none", stroke: xaxis.gridcolor }));
  const [bottom, fill] = [y.offset + y.length, xaxis.tickfont.color];
  stroke(`M${x.offset},${y.offset}h${x.length}V${bottom}H${x.offset}Z`);
  for (const [value, text] of ticks(xaxis)) {
    const at = x.offset + x.toPixel(value);
    if (xaxis.showgrid !== false) stroke(`M${at},${y.offset}V${bottom}`);
    write(text, at, bottom + 0.75 * font.size, { fill });
  }
  for (const [value, text] of ticks(yaxis)) {
    const at = y.offset + y.toPixel(value);
    if (yaxis.showgrid !== false) stroke(`M${x.offset},${at}h${x.length}`);
    write(text, x.offset - 2, at, { fill, "text-anchor": "end" });
  }
  write(xaxis.title.text, x.offset + x.length / 2, bottom + 2 * font.size, { "font-size": xaxis.title.font.size });
  const left = x.offset - margin.l + 0.65 * font.size;
  write(yaxis.title.text, -y.offset - y.length / 2, left, { "font-size": yaxis.title.font.size, transform: "rotate(-90)" });
  return node;
}
