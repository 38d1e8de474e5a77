// Small helpers for building elements. Text always goes in as text, never as HTML.

const SVG = "http://www.w3.org/2000/svg";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

/** MathML from nested `[tag, attributes, ...children]`. */
export function mathml(tree) {
  if (typeof tree === "string") return tree;
  const [tag, attributes, ...children] = tree;
  return fill(document.createElementNS("http://www.w3.org/1998/Math/MathML", tag), attributes, children.map(mathml));
}

/** It keeps the text node. A new child would have every `:has()` rule on the page checked again. */
export function setText(node, text) {
  if (node.textContent === text) return;
  if (text && node.childNodes.length === 1 && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}

/** Writing an attribute's own value again can still cost a layout. */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** Keeps one view for each keyed spec, so that a new scene does not interrupt a drag or focus. */
export class Keyed {
  views = new Map();

  constructor(parent, make, identity = (spec) => spec.key) {
    Object.assign(this, { parent, make, identity });
  }

  update(specs) {
    const wanted = new Set(specs.map(this.identity));
    for (const [key, view] of this.views) {
      if (wanted.has(key)) continue;
      view.destroy?.();
      view.node.remove();
      this.views.delete(key);
    }
    specs.forEach((spec, place) => {
      const key = this.identity(spec);
      if (!this.views.has(key)) this.views.set(key, this.make(spec));
      const view = this.views.get(key);
      const existing = this.parent.children[place];
      if (existing !== view.node) this.parent.insertBefore(view.node, existing ?? null);
      view.update(spec);
    });
  }

  [Symbol.iterator]() {
    return this.views.values();
  }
}
