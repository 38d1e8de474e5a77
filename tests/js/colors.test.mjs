// Captions say "brighter is better", and name purple and orange pixels. These are the colors behind those words.

import assert from "node:assert/strict";
import { test } from "node:test";

import { drawImages, imagesNode } from "../../regviz/stage/static/images.js";
import { readTheme } from "../../regviz/stage/static/theme.js";

function themeWithText(color) {
  globalThis.getComputedStyle = () => ({ color, fontSize: "16px" });
  return readTheme({ style: { setProperty() {} } });
}

globalThis.document = {
  createElementNS: () => ({
    attributes: {},
    children: [],
    append(...children) {
      this.children.push(...children);
    },
    getAttribute(name) {
      return this.attributes[name];
    },
    setAttribute(name, value) {
      this.attributes[name] = value;
    },
  }),
};

const THEMES = { light: themeWithText("rgb(20, 20, 20)"), dark: themeWithText("rgb(250, 250, 250)") };
const channels = (hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));

function luminance(hex) {
  const [red, green, blue] = channels(hex).map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function colorName(hex) {
  const [red, green, blue] = channels(hex);
  if (blue > red && red > green) return "purple";
  return red > green && green > blue ? "orange" : hex;
}

for (const [name, theme] of Object.entries(THEMES)) {
  test(`a surface gets brighter along its whole scale in the ${name} theme`, () => {
    assert.deepEqual([theme.depths[0][0], theme.depths.at(-1)[0]], [0, 1]);
    const values = theme.depths.map(([, color]) => luminance(color));
    values.slice(1).forEach((value, i) => assert.ok(value > values[i]));
  });

  test(`a positive pixel is purple and a negative one is orange in the ${name} theme`, () => {
    const colorsOf = (pixel) => {
      const node = imagesNode(theme.color("accent"), theme);
      drawImages(node, { x: [5], y: [5] }, [pixel], 1, 10);
      const [, ...shades] = node.children.map((path) => path.attributes);
      return shades.filter(({ d }) => d).map(({ fill }) => colorName(fill));
    };
    assert.deepEqual([127, 10, 0, -10, -127].map(colorsOf), [["purple"], ["purple"], [], ["orange"], ["orange"]]);
  });
}
