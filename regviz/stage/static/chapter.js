// A chapter's page. Each figure is a stage with stored states, and starts when it comes near the screen.

import { Glossary, termNode } from "./glossary.js";
import { Lookup } from "./lookup.js";
import { Practice } from "./practice.js";
import { Stage } from "./stage.js";

const NEAR = "700px 0px";
const PLAIN_TEXT = "article > p, article > :is(ul, ol) > li";

/** Underline the first use of each standard term, unless the text is defining it in bold. */
function markTerms(article) {
  const glossary = new Glossary(article);
  article.append(glossary.node);
  for (const block of article.querySelectorAll(PLAIN_TEXT)) {
    for (const node of [...block.childNodes]) {
      const parts = glossary.marked(node.textContent, node);
      if (node instanceof Text) node.replaceWith(...parts.map((part) => (part.term ? termNode(part.term) : part)));
    }
  }
}

/** Mark the section that is being read in the list of contents. */
function followReading(page) {
  const links = [...page.querySelectorAll("nav a")];
  const headingOf = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
  const observer = new IntersectionObserver(() => {
    const current = links.findLast((link) => headingOf(link)?.getBoundingClientRect().top < innerHeight / 2);
    for (const link of links) link.classList.toggle("rv-reading", link === current);
  }, { rootMargin: "0px 0px -50% 0px" });
  for (const link of links) observer.observe(headingOf(link));
  return observer;
}

export class ChapterPage {
  stages = new Map();

  /** `loadPlotly()` promises plotly.js. `loadStates(place)` promises the gzipped states of a block. */
  constructor(page, loadPlotly, loadStates) {
    Object.assign(this, { loadPlotly, loadStates });
    const blocks = [...page.querySelectorAll("[data-block]")];
    const near = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) this.activate(target);
    }, { rootMargin: NEAR, scrollMargin: NEAR });
    // A figure that has left the screen stops, and gives the keyboard back to the page.
    const visible = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) if (!isIntersecting) this.rest(target);
    });
    for (const block of blocks) for (const observer of [near, visible]) observer.observe(block);
    // The height of a check depends on its words, so it is drawn before the reader gets there.
    for (const block of blocks) if (block.closest(".rv-check")) this.draw(block);
    this.observers = [near, visible, followReading(page)];
    markTerms(page.querySelector("article"));
    const practice = page.querySelector(".rv-practice");
    if (practice) this.practice = new Practice(practice, JSON.parse(document.getElementById("practice-data").textContent));
    this.listening = new AbortController();
    const listen = (name, listener) => addEventListener(name, listener, { signal: this.listening.signal });
    listen("beforeprint", () => this.setPrinting(page, blocks, true));
    listen("afterprint", () => this.setPrinting(page, blocks, false));
  }

  draw(block) {
    if (!this.stages.has(block)) {
      const stage = (block.regviz = new Stage(block, { embedded: true, plotly: this.loadPlotly() }));
      this.stages.set(block, stage);
      stage.show(document.getElementById(`scene-${block.dataset.block}`).textContent);
    }
    return this.stages.get(block);
  }

  activate(block) {
    if (block.lookup) return;
    const stage = this.draw(block);
    block.lookup = new Lookup(stage, {});
    this.loadStates(Number(block.dataset.block)).then((packed) => block.lookup.load(packed));
    const link = block.parentNode.querySelector(".rv-open");
    const follow = () => {
      const query = new URLSearchParams(stage.root.dataset.link ?? link.search);
      if (stage.player.spec) query.set("step", stage.player.step);
      link.search = query;
    };
    for (const name of ["pointerenter", "focus", "click"]) link?.addEventListener(name, follow);
  }

  rest(block) {
    const player = this.stages.get(block)?.player;
    if (player?.playing) player.toggle();
    if (block.contains(document.activeElement) && !block.regviz.channel.held) document.activeElement.blur();
  }

  /** Paper gets every figure, at its own width, and every folded step. */
  setPrinting(page, blocks, printing) {
    page.classList.toggle("rv-printing", printing);
    for (const fold of page.querySelectorAll(".rv-fold")) fold.open = printing;
    for (const block of blocks) this.draw(block).resized();
  }

  destroy() {
    this.listening.abort();
    for (const observer of this.observers) observer.disconnect();
    for (const stage of this.stages.values()) stage.destroy();
  }
}
