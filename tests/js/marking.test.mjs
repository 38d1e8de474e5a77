import assert from "node:assert/strict";
import { test } from "node:test";

import { replyTo, typedNumber } from "../../regviz/stage/static/marking.js";

test("a number is read as people type it", () => {
  for (const text of ["-0.5", "−0.5", "–0,5", " - .5 ", "-5e-1", "－０．５"]) assert.equal(typedNumber(text), -0.5, text);
  for (const text of ["", "-", "1/2", "1,2,3", "1.2,3", "1 2", "0x10", "Infinity", "5%"]) assert.ok(Number.isNaN(typedNumber(text)), text);
});

test("the reply tells right from close, from a known mistake and from the rest", () => {
  const reply = (text) => replyTo(text, { answer: 0.731, mistakes: [[0.269, "Other label."]] }, 0.005);
  assert.deepEqual(["0,731", "0.736", "0.726", "0.737", "<b>"].map((text) => reply(text).verdict), ["right", "right", "right", "wrong", "unread"]);
  assert.match(reply("0.27").html, /Other label/);
  assert.match(reply("0.7").html, /close/);
  assert.match(reply("5").html, /worked solution/);
});
