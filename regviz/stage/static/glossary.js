// A standard term is underlined where the stage first uses it, and is explained on tap, hover or focus.

import { clamp, html, setText } from "./dom.js";

const DEFINITIONS = globalThis.regvizGlossary ?? {};
const LONGEST_FIRST = Object.keys(DEFINITIONS).sort((a, b) => b.length - a.length);
const TERM = new RegExp(`(?<![\\w-])(${LONGEST_FIRST.map((term) => term.replace(/[()]/g, "\\$&")).join("|") || "$^"})(?![\\w-])`, "i");

export const termNode = (term) => html("span", { class: "rv-term", tabindex: 0, "aria-description": DEFINITIONS[term.toLowerCase()] }, term);

export class Glossary {
  owners = new Map(); // for each definition, the text that has its underline

  constructor(root) {
    this.root = root;
    this.node = html("div", { class: "rv-definition", role: "tooltip", hidden: "" });
    // A stage inside a chapter explains its own terms.
    const ownTerm = ({ target }) => ((target.closest(".rv-stage") ?? root) === root ? target.closest(".rv-term") : null);
    for (const name of ["pointerover", "focusin", "click"]) root.addEventListener(name, (event) => this.explain(ownTerm(event)));
    for (const name of ["pointerleave", "focusout"]) root.addEventListener(name, (event) => event.pointerType === "touch" || this.explain(null));
    root.addEventListener("keydown", (event) => event.key === "Escape" && this.explain(null));
  }

  /** Begin a new scene. */
  reset() {
    this.owners.clear();
  }

  /** The text, with a `{term}` in place of each term that no other `owner` has underlined. */
  marked(text, owner) {
    const own = new Set();
    return [text].flat(Infinity).flatMap((part) => {
      if (typeof part !== "string") return part;
      return part.split(TERM).map((piece, i) => {
        const meaning = i % 2 && DEFINITIONS[piece.toLowerCase()];
        if (!meaning || own.has(meaning) || (this.owners.get(meaning) ?? owner) !== owner) return piece;
        own.add(meaning);
        this.owners.set(meaning, owner);
        return { term: piece };
      });
    });
  }

  explain(term) {
    if (this.node.hidden !== !term) this.node.hidden = !term;
    if (!term) return;
    setText(this.node, term.getAttribute("aria-description"));
    const [word, stage] = [term.getClientRects()[0], this.root.getBoundingClientRect()];
    const { offsetWidth, offsetHeight } = this.node;
    const top = word.bottom + offsetHeight + 12 < innerHeight ? word.bottom + 4 : word.top - offsetHeight - 4;
    this.node.style.left = `${clamp(word.left - stage.left, 0, stage.width - offsetWidth)}px`;
    this.node.style.top = `${top - stage.top}px`;
  }
}
