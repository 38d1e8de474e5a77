import assert from "node:assert/strict";
import { test } from "node:test";

import { Channel } from "../../regviz/stage/static/channel.js";

/** A channel with a clock that the test moves, and the list of the reports that it sends. */
function connected(context, { serverWorks = false } = {}) {
  let now = 0;
  context.mock.timers.enable({ apis: ["setTimeout"] });
  context.mock.method(performance, "now", () => now);
  globalThis.window = new EventTarget();
  const sent = [];
  const channel = Object.assign(new Channel(), { send: (report) => sent.push(report), serverWorks: () => serverWorks });
  const wait = (duration) => {
    for (const end = now + duration; now < end; context.mock.timers.tick(10)) now += 10;
  };
  return { channel, sent, wait, answer: () => channel.acknowledge(sent.at(-1).id) };
}

test("one report is in flight, and the latest value of a drag follows it", (context) => {
  const { channel, sent, answer } = connected(context);
  channel.held = true;
  for (const lr of "123") channel.drag({ lr });
  answer();
  answer();
  assert.ok(channel.caughtUp("lr"));
  channel.release();
  assert.deepEqual(sent.map(({ changes, final }) => [changes, final]), [[{ lr: "1" }, false], [{ lr: "3" }, false], [{}, true]]);
});

test("clicks keep their order, and none replaces another", (context) => {
  const { channel, sent, answer } = connected(context);
  for (const letter of "ABC") channel.click("remove", letter);
  assert.ok(!channel.caughtUp("remove"));
  answer();
  assert.deepEqual(sent.map(({ changes }) => Object.values(changes)), [["A"], ["B", "C"]]);
});

test("a held value is reported once, when it has stopped changing", (context) => {
  const { channel, sent, wait } = connected(context);
  for (const step of "123") {
    channel.hold({ step });
    wait(50);
  }
  assert.equal(sent.length, 0);
  wait(60);
  assert.deepEqual(sent.map(({ changes }) => changes), [{ step: "3" }]);
});

test("a value at rest overtakes a slow report, and carries it along", (context) => {
  const { channel, sent, wait } = connected(context, { serverWorks: true });
  channel.commit({ degree: "10" });
  channel.commit({ degree: "2" });
  wait(200);
  assert.equal(sent.length, 1);
  wait(200);
  assert.deepEqual([sent[1].changes, sent[1].overtakes], [{ degree: "2" }, sent[0]]);
  channel.acknowledge(sent[0].id);
  assert.ok(!channel.caughtUp("degree"));
});

test("a lost report is sent again with the same id, and at once after a reconnection", (context) => {
  const { channel, sent, wait, answer } = connected(context);
  channel.click("keep", "1");
  wait(6100);
  window.dispatchEvent(new Event("regviz-back"));
  answer();
  wait(20_000);
  assert.deepEqual(sent, [sent[0], sent[0], sent[0]]);
});

test("a report is not sent again while the server works on it", (context) => {
  const { channel, sent, wait } = connected(context, { serverWorks: true });
  channel.click("thorough", "1");
  wait(20_000);
  assert.equal(sent.length, 1);
});

test("after a slow answer, a drag waits as long again", (context) => {
  const { channel, sent, wait, answer } = connected(context);
  channel.held = true;
  channel.drag({ psi: "1" });
  channel.drag({ psi: "2" });
  wait(1000);
  answer();
  wait(900);
  assert.equal(sent.length, 1);
  wait(200);
  assert.deepEqual(sent[1].changes, { psi: "2" });
});

test("what waits behind a report keeps the signature under which it was done", (context) => {
  const { channel, sent, answer } = connected(context);
  channel.sign({ round: 1 });
  channel.ask({ sweep: "lr quick" });
  channel.commit({ choice: "2" });
  channel.sign({ round: 1 });
  assert.equal(sent.length, 1);
  channel.sign({ round: 2 });
  channel.commit({ choice: "3" });
  answer();
  assert.deepEqual(sent.slice(1).map(({ round, changes }) => [round, changes.choice]), [[1, "2"], [2, "3"]]);
  assert.equal(sent[1].overtakes, sent[0]);
});
