// Colors and sizes, read from the page, and the Plotly layout that follows from them.

import { labelWidth, plannedAxes } from "./axes.js";
import { clamp } from "./dom.js";

// A surface, from its rim to its best point. Only lightness need be seen, and it rises all the way.
const DEPTHS = {
  light: ["#6d93cf", "#86bada", "#a9dbd7", "#d8f0cd", "#fffbd6"],
  dark: ["#0d1128", "#16255a", "#15427a", "#126279", "#1b7f6b"],
};

export function readTheme(root) {
  const style = getComputedStyle(root);
  const [red, green, blue] = style.color.match(/[\d.]+/g).map(Number);
  const dark = red + green + blue > 384;
  const theme = {
    dark,
    ink: style.color,
    paper: style.backgroundColor,
    muted: dark ? "#a3abbd" : "#5b6478",
    accent: dark ? "#be95ff" : "#6929c4",
    grid: dark ? "#272d3b" : "#e8eaf0",
    depths: DEPTHS[dark ? "dark" : "light"].map((color, i, all) => [i / (all.length - 1), color]),
    font: style.fontFamily,
    scale: parseFloat(style.fontSize) / 16,
  };
  root.style.setProperty("--rv-muted", theme.muted);
  root.style.setProperty("--rv-accent", theme.accent);
  return { ...theme, color: (name) => theme[name] ?? name };
}

/** Break a title that is longer than its axis at the space nearest its middle. Says whether it did. */
function folded(title, length) {
  const { text, font } = title;
  if (0.48 * font.size * text.length < length) return false;
  const spaces = [...text.matchAll(/ /g)].map((space) => space.index);
  const [at] = spaces.sort((a, b) => Math.abs(a - text.length / 2) - Math.abs(b - text.length / 2));
  font.size *= 0.88;
  if (at) title.text = `${text.slice(0, at)}<br>${text.slice(at + 1)}`;
  return Boolean(at);
}

/** Two axes with one scale leave part of the frame empty, so each is widened as far as it allows. */
function fillFrame(axes, room) {
  const unit = Math.min(...axes.map(({ range }, i) => room[i] / (range[1] - range[0])));
  axes.forEach((axis, i) => {
    const [low, high] = axis.range;
    const [least, most] = [Math.min(low, axis.minallowed ?? low), Math.max(high, axis.maxallowed ?? high)];
    const span = Math.min(room[i] / unit, most - least);
    const from = clamp((low + high - span) / 2, least, most - span);
    axis.range = [from, from + span];
    delete axis.minallowed;
    delete axis.maxallowed;
  });
}

export function dress(layout, theme, width, height) {
  const { scale } = theme;
  const common = {
    width,
    height,
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: theme.font, size: 14 * scale, color: theme.ink },
  };
  const axis = (given, more) => ({
    type: "linear",
    gridcolor: theme.grid,
    zerolinecolor: theme.grid,
    exponentformat: "power",
    ...more,
    ...given,
    range: [...given.range],
    title: { ...given.title, font: { size: (layout.scene ? 14 : 15) * scale } },
  });
  if (layout.scene) {
    const more = { showspikes: false, showbackground: false, nticks: 5, tickfont: { size: 13 * scale } };
    const axes = Object.entries(layout.scene).map(([name, given]) => [name, axis(given, more)]);
    // Plotly fits a scene to the height, so in a narrow frame the titles would pass its sides.
    const far = Math.max(1.08, (1.4 * height) / width);
    const [x, y] = layout.meta?.seen_from ?? [-0.44, -0.9];
    const scene = {
      ...Object.fromEntries(axes),
      hovermode: false,
      aspectmode: "manual",
      aspectratio: { x: 1.2, y: 1.2, z: 0.85 },
      camera: { eye: { x: 1.75 * x * far, y: 1.75 * y * far, z: 1.15 * far }, center: { x: 0, y: 0, z: -0.22 } },
    };
    return { ...common, scene, margin: { l: 0, r: 0, t: 0, b: 0 } };
  }
  if (layout.xaxis.visible === false) return { ...common, margin: { l: 0, r: 0, t: 0, b: 0 }, xaxis: axis(layout.xaxis), yaxis: axis(layout.yaxis) };
  const more = { showline: true, mirror: true, linecolor: theme.grid, ticks: "", nticks: 6, tickfont: { color: theme.muted } };
  const [xaxis, yaxis] = [axis(layout.xaxis, more), axis(layout.yaxis, more)];
  const left = yaxis.type === "log" ? 72 : 26 + Math.max(28, labelWidth(yaxis));
  const margin = { l: left * scale, r: 6, t: 4, b: 48 * scale };
  if (folded(yaxis.title, height - margin.b)) margin.l += 16 * scale;
  if (folded(xaxis.title, width - margin.l)) margin.b += 16 * scale;
  if (yaxis.scaleanchor) fillFrame([xaxis, yaxis], [width - margin.l - margin.r, height - margin.t - margin.b]);
  // Plotly would turn labels that touch, and they would then run through the title.
  const [{ length }] = plannedAxes({ width, height, margin, xaxis, yaxis });
  xaxis.nticks = Math.max(2, Math.min(xaxis.nticks, Math.floor(length / ((labelWidth(xaxis) + 8) * scale))));
  xaxis.title.standoff = 0; // Plotly's own spacing sets the title on the edge, against the legend.
  return { ...common, margin, xaxis, yaxis };
}
