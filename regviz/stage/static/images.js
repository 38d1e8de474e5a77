// Small images as SVG: one path for each shade, which holds every pixel of that shade.

import { svg } from "./dom.js";

const SHADES = 21; // of each sign
const NEGATIVE = "#e07b00";

/** The group that holds a mark's paths. The first outlines the images. */
export function imagesNode(color, theme) {
  const shade = (_, i) => svg("path", { fill: i < SHADES ? color : NEGATIVE, "fill-opacity": ((i % SHADES) + 1) / SHADES });
  const frames = svg("path", { fill: "none", stroke: theme.muted, "stroke-opacity": 0.45 });
  return svg("g", { "shape-rendering": "crispEdges" }, frames, ...Array.from({ length: 2 * SHADES }, shade));
}

/** `pixels` run from −127 to 127. Each image has `columns`, and is `side` wide on screen. */
export function drawImages(node, { x: xs, y: ys }, pixels, columns, side) {
  const each = pixels.length / xs.length;
  const rows = each / columns;
  const cell = side / Math.max(rows, columns);
  const paths = Array(1 + 2 * SHADES).fill("");
  const edges = (middle, count) => Array.from({ length: count + 1 }, (_, i) => Math.round(middle + (i - count / 2) * cell));
  for (let image = 0; image < xs.length; image++) {
    const [x, y] = [edges(xs[image], columns), edges(ys[image], rows)];
    paths[0] += `M${x[0] - 0.5} ${y[0] - 0.5}H${x[columns] + 0.5}V${y[rows] + 0.5}H${x[0] - 0.5}z`;
    for (let i = 0; i < each; i++) {
      const value = pixels[image * each + i];
      const shade = Math.round((Math.abs(value) * SHADES) / 127);
      const [row, column] = [Math.floor(i / columns), i % columns];
      if (shade) paths[shade + (value < 0 ? SHADES : 0)] += `M${x[column]} ${y[row]}H${x[column + 1]}V${y[row + 1]}H${x[column]}z`;
    }
  }
  paths.forEach((d, i) => d === node.children[i].getAttribute("d") || node.children[i].setAttribute("d", d));
}
