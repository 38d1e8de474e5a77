import assert from "node:assert/strict";
import { test } from "node:test";

import { markAt } from "../../regviz/stage/static/numbers.js";

const path = { x: Float32Array.of(10, 11, 12), y: Float32Array.of(20, 21, 22) };
const atEachStep = (mark, axis) => [0, 1, 2, 3].map((step) => [...markAt(mark, step)[axis]]);

test("a trail reaches the current step and no farther", () => {
  assert.deepEqual(atEachStep({ ...path, trail: true }, "x"), [[10], [10, 11], [10, 11, 12], [10, 11, 12]]);
});

test("a head is the point of the current step, and stays at the end of a shorter run", () => {
  assert.deepEqual(atEachStep({ ...path, head: true }, "y"), [[20], [21], [22], [22]]);
});
