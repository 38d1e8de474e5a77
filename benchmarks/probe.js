// Runs before the page's own scripts, and times regviz and the baseline in the same way.
// Times are in milliseconds. "Painted" is the end of the page's work on a frame.

(() => {
  const PATIENCE = 30000;
  const MARKS = ".rv-layer path, .scatterlayer .js-line, .scatterlayer .point:first-child, .hm image";
  const traffic = { bytes: 0, last: 0, trips: [] };

  window.WebSocket = class extends WebSocket {
    constructor(...settings) {
      super(...settings);
      this.addEventListener("message", ({ data }) => {
        traffic.bytes += data.byteLength ?? data.size;
        traffic.last = performance.now();
        if (traffic.trips.length) traffic.trips.at(-1).received = traffic.last;
      });
    }

    send(data) {
      traffic.bytes += data.byteLength;
      traffic.last = performance.now();
      traffic.trips.push({ sent: traffic.last, received: traffic.last });
      if (window.probe.delay) setTimeout(() => super.send(data), window.probe.delay);
      else super.send(data);
    }
  };
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) traffic.bytes += entry.transferSize;
  }).observe({ type: "resource" });

  const frame = () => new Promise(requestAnimationFrame);
  const stage = () => document.querySelector("[data-stage]")?.dataset ?? {};

  /** For each chart, the geometry of its marks: empty if it is blank or has lost its contours. */
  const picture = () =>
    [...document.querySelectorAll(".js-plotly-plot, .rv-axes + .rv-plot")].map((plot) => {
      const contoured = plot.data?.some((trace) => trace.type === "contour");
      if (contoured && !plot.querySelector(".contour path")) return [];
      const marks = (plot.closest(".rv-frame") ?? plot).querySelectorAll(MARKS);
      return [...marks].map((mark) => mark.getAttribute("d") ?? mark.href?.baseVal).filter(Boolean);
    });
  const whole = (charts, count) => charts.length >= count && charts.every((marks) => marks.length);
  const changes = (before, after) =>
    before.map((marks, i) => marks.length !== after[i].length || marks.some((mark, j) => mark !== after[i][j]));

  /** When the first frame in which `done` holds has been painted. */
  async function painted(done, what) {
    const deadline = performance.now() + PATIENCE;
    do {
      if (performance.now() > deadline) throw new Error(`${what} within ${PATIENCE / 1000} s`);
      await frame();
    } while (!done());
    const { port1, port2 } = new MessageChannel(); // a message waits for the frame's paint
    return new Promise((resolve) => {
      port1.onmessage = () => resolve(performance.now());
      port2.postMessage(null);
    });
  }

  function redrawn(howMany) {
    const before = picture();
    if (!whole(before, 1)) throw new Error("a chart is blank");
    return () => {
      const after = picture();
      return whole(after, before.length) && changes(before, after)[howMany](Boolean);
    };
  }

  // Each notes how things stand, and returns the test of whether the effect has come.
  const EFFECTS = {
    step: () => redrawn("every"),
    scene() {
      const [{ scenes }, changed] = [stage(), redrawn("some")];
      return () => stage().scenes !== scenes && changed();
    },
    // The shift's whole point is that it changes the weights and no chart.
    words() {
      const words = () => document.querySelector("[data-stage]").textContent;
      const before = words();
      return () => words() !== before;
    },
    // One of a chapter's figures has drawn the answer to a report.
    figure() {
      const { regviz } = document.activeElement.closest("[data-block]");
      const before = regviz.scenes;
      return () => regviz.scenes !== before;
    },
    reply: () => () => document.querySelector(".rv-reply").textContent !== "",
    ring() {
      const place = () => document.activeElement.style.cssText;
      const before = place();
      return () => place() !== before;
    },
    echo() {
      const text = () => document.querySelector("[data-echo]").textContent;
      const before = text();
      return () => text() !== before;
    },
  };

  window.probe = {
    delay: 0, // added to each round trip
    sent: () => traffic.trips.length,
    fetchedOfStage: () =>
      performance.getEntriesByType("resource").reduce((sum, file) => sum + (file.name.endsWith(".gz") ? file.transferSize : 0), 0),
    hasFineSweep: () => Boolean(document.querySelector("[data-stage]").parentNode.regviz.sweeps.loaded?.final),
    sweeping: () => Boolean(document.querySelector("[data-stage]").parentNode.regviz.sweeps.shown),

    /** From the start of the navigation. */
    opened(count) {
      // One chart may come before plotly.js. Several must have their contours.
      const drawn = () => (count > 1 ? !document.querySelector(".rv-axes") && whole(picture(), count) : picture().some((marks) => marks.length));
      return painted(drawn, "the charts were not drawn");
    },

    /** A published page draws its axes and marks before plotly.js has come with the contours. */
    firstAndWhole: async () => [await window.probe.opened(1), await painted(() => document.querySelector(".contour path"), "there were no contours")],

    /** Wait until the last input has had all its effects, the delayed report included. */
    quiet() {
      const start = performance.now();
      const waiting = () => document.querySelector("[data-stage]")?.parentNode.regviz.channel.inFlight || (document.querySelector(".rv-axes") && !window.Plotly);
      const running = () => waiting() || document.querySelector("[data-test-script-state=running]");
      const still = () => performance.now() - Math.max(start, traffic.last) > 400;
      return painted(() => still() && !running(), "the page did not come to rest");
    },

    /** Time the next event of this type, until it has had an effect that EFFECTS names. */
    arm(type, effect) {
      const done = EFFECTS[effect]();
      this.result = new Promise((resolve, reject) => {
        const missing = setTimeout(() => reject(new Error(`no ${type} arrived`)), PATIENCE);
        const time = async ({ timeStamp }) => {
          clearTimeout(missing);
          const total = (await painted(done, "the charts did not change")) - timeStamp;
          const trip = traffic.trips.find(({ sent }) => sent > timeStamp);
          return { total, trip: trip ? trip.received - trip.sent : 0 };
        };
        addEventListener(type, (event) => resolve(time(event)), { capture: true, once: true });
      });
    },

    /** Frames a second with nothing to draw. */
    async idleRate() {
      const times = [];
      while (times.length < 62) times.push(await frame());
      return 1000 / times.slice(1).map((time, i) => time - times[i]).sort((a, b) => a - b)[30];
    },

    /** Play to the end, or for so long. */
    async play(longest) {
      const button = (name) => document.querySelector(`.rv-player [aria-label=${name}]`);
      const [before, { bytes }] = [picture(), traffic];
      button("Play").click();
      await frame();
      const start = performance.now();
      let frames = 0;
      while (button("Pause") && performance.now() - start < longest) {
        await frame();
        frames += 1;
      }
      const result = { frames, time: performance.now() - start, bytes: traffic.bytes - bytes };
      button("Pause")?.click();
      const after = picture();
      if (whole(after, before.length) && changes(before, after).every(Boolean)) return result;
      throw new Error("a chart was blank or unchanged after play");
    },
  };
})();
