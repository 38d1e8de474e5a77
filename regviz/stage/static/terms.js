// Pointing at a symbol in a formula lights the marks that it stands for.

export class Terms {
  constructor(stage) {
    this.stage = stage;
    for (const name of ["pointerover", "focusin"]) {
      stage.root.addEventListener(name, (event) => this.light(event.target.closest("[data-term]")?.dataset.term));
    }
    stage.root.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.light());
  }

  /** Find the symbols that have marks. The first of each can also be reached by the keyboard. */
  update() {
    const known = new Set(this.stage.scene.panels.flatMap((panel) => panel.marks ?? []).flatMap((mark) => mark.terms));
    const unseen = new Set(known);
    for (const symbol of this.stage.root.querySelectorAll("mi, mtext")) {
      const term = symbol.textContent;
      if (known.has(term)) symbol.dataset.term = term;
      else delete symbol.dataset.term;
      if (unseen.delete(term)) symbol.setAttribute("tabindex", 0);
    }
  }

  light(term) {
    if (term === this.term) return;
    this.term = term;
    for (const node of this.stage.root.querySelectorAll("[data-term], [data-terms]")) {
      node.classList.toggle("rv-lit", (node.dataset.terms ?? node.dataset.term).split(" ").includes(term));
    }
  }
}
