// The cards of the Learn page and of a published index: which lessons this browser has finished.

import { finishedLessons } from "./storage.js";

export function showProgress(parent) {
  const finished = finishedLessons();
  for (const card of parent.querySelectorAll(".rv-card")) {
    const links = [...card.querySelectorAll("[data-lesson]")];
    const done = links.filter((link) => link.classList.toggle("rv-done", finished.has(link.dataset.lesson)));
    if (links.length) card.querySelector(".rv-progress").textContent = done.length ? ` · ${done.length} of ${links.length} finished` : "";
  }
}
