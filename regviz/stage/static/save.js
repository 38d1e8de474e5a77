// Save a chart as it is on screen: Plotly's figure, the marks over it, its title and its legend.

import { html, svg } from "./dom.js";
import { drawn } from "./private.js";

async function picture({ plot, layer, legend, spec, stage: { theme } }) {
  const { width, height } = drawn(plot);
  const address = await window.Plotly.toImage(plot, { format: "svg", width, height });
  const figure = new DOMParser().parseFromString(decodeURIComponent(address.replace(/^[^,]*,/, "")), "image/svg+xml");
  const line = 24 * theme.scale;
  const words = (text, x, y, more) => svg("text", { x, y, fill: theme.ink, "font-size": 14 * theme.scale, ...more }, text);
  const body = svg("g", { transform: `translate(0 ${line + 6})` }, figure.documentElement);
  if (layer.items.length) {
    const { x, y } = layer;
    const marks = [...layer.node.children].map((mark) => mark.cloneNode(true));
    body.append(svg("svg", { x: x.offset, y: y.offset, width: x.length, height: y.length }, ...marks));
  }
  [...legend.children].forEach((entry, i) => {
    const [x, y] = [8 + (i % 2) * (width / 2), height + Math.floor(i / 2) * line];
    const swatch = svg("svg", { x, y, width: line, height: line, viewBox: "0 0 24 16" }, entry.querySelector("path").cloneNode());
    body.append(swatch, words(entry.textContent, x + line + 4, y + 0.7 * line));
  });
  const total = Math.ceil(height + line * (1.5 + Math.ceil(legend.children.length / 2)));
  const paper = svg("rect", { width, height: total, fill: theme.paper });
  const title = words(spec.title, 8, 0.85 * line, { "font-weight": 700 });
  const root = svg("svg", { width, height: total, "font-family": theme.font }, paper, title, body);
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
}

async function raster(blob) {
  const image = html("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  const canvas = html("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export async function save(chart, format) {
  const image = await picture(chart);
  const href = URL.createObjectURL(format === "png" ? await raster(image) : image);
  html("a", { href, download: `regviz-${chart.spec.key}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
