import assert from "node:assert/strict";
import { test } from "node:test";

import { markAt } from "../../regviz/stage/static/numbers.js";
import { Playhead } from "../../regviz/stage/static/playhead.js";

function playing(last, step) {
  const playhead = new Playhead();
  playhead.load(last, undefined, step);
  playhead.start(0);
  return playhead;
}

test("a shorter run shows its last step, and a longer one gets the place back", () => {
  const playhead = playing(200, 150);
  playhead.load(12);
  assert.equal(playhead.step, 12);
  playhead.load(200);
  assert.equal(playhead.step, 150);
});

test("a sweep shows the latest step that it has", () => {
  const playhead = playing(200, 50);
  playhead.load(200, [0, 10, 40, 90]);
  assert.deepEqual([playhead.step, playhead.wanted], [40, 50]);
});

test("a sweep shows the paused step itself when it has that step", () => {
  const playhead = new Playhead();
  const shown = [0, 10, 39, 40, 90].map((step) => (playhead.load(200, [0, 10, 40, 90], step), playhead.step));
  assert.deepEqual(shown, [0, 10, 10, 40, 90]);
});

test("a mark shows a keyframe from its own step until the next one", () => {
  const mark = { x: ["first", "second", "third"], keyframes: [0, 10, 40] };
  assert.deepEqual([0, 9, 10, 39, 40].map((step) => markAt(mark, step).x), ["first", "first", "second", "second", "third"]);
});

test("seeking stays within the run", () => {
  const playhead = playing(20, 5);
  const reached = [-1, 21, 7].map((step) => (playhead.seek(step), playhead.step));
  assert.deepEqual(reached, [0, 20, 7]);
});

test("play keeps its speed at any frame rate, and ends at the last step", () => {
  for (const frame of [8, 16, 125]) {
    const playhead = playing(40, 0);
    for (let now = frame; now <= 2000; now += frame) playhead.advance(now, 10.25);
    assert.equal(playhead.step, 20);
    assert.equal(playhead.advance(2500, 100), "ended");
  }
});

test("play from the last step starts again, and a hidden tab does not skip ahead", () => {
  const playhead = playing(200, 200);
  assert.equal(playhead.advance(60_000, 10), "moved");
  assert.equal(playhead.step, 6);
});

test("with reduced motion it moves twice a second", () => {
  const playhead = playing(200, 0);
  const outcomes = [250, 499, 500, 750, 1000].map((now) => playhead.advance(now, 10, true));
  assert.deepEqual(outcomes, ["still", "still", "moved", "still", "moved"]);
  assert.equal(playhead.step, 10);
});

test("a pace makes some steps take longer than others", () => {
  const playhead = new Playhead();
  playhead.load(4, undefined, 0);
  playhead.pace = [0.5, 0.25, 0.01, 0.01];
  playhead.start(0);
  const stepAt = (now) => playhead.advance(now, 1) === "ended" ? "ended" : playhead.step;
  assert.deepEqual([490, 510, 740, 755, 780].map(stepAt), [0, 1, 1, 2, "ended"]);
});
