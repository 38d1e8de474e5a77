import assert from "node:assert/strict";
import { test } from "node:test";

import { keepCounts, keptCounts } from "../../regviz/stage/static/storage.js";

const stored = new Map();
globalThis.localStorage = { getItem: (key) => stored.get(key) ?? null, setItem: (key, text) => stored.set(key, text) };

test("the download has one header, and then the latest counts of each poll, oldest poll first", () => {
  assert.equal(keptCounts(), "");
  keepCounts("BBBBB", "count,poll\r\n1,BBBBB\r\n");
  keepCounts("CCCCC", "count,poll\r\n5,CCCCC\r\n");
  keepCounts("BBBBB", "count,poll\r\n2,BBBBB\r\n");
  assert.equal(keptCounts(), "count,poll\r\n2,BBBBB\r\n5,CCCCC\r\n");
});
