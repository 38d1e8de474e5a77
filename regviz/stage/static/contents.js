// The cards of the Learn page and of a published index: which lessons and exercises this browser has finished.

import { finishedLessons } from "./storage.js";

export function showProgress(parent) {
  const finished = finishedLessons();
  for (const link of parent.querySelectorAll("[data-exercises]")) {
    const keys = link.dataset.exercises.split(" ");
    const done = keys.filter((key) => finished.has(`practice:${key}`)).length;
    link.textContent = done ? ` · ${done} of ${keys.length}` : "";
  }
  for (const card of parent.querySelectorAll(".rv-card")) {
    const links = [...card.querySelectorAll("[data-lesson]")];
    const done = links.filter((link) => link.classList.toggle("rv-done", finished.has(link.dataset.lesson)));
    if (links.length) card.querySelector(".rv-progress").textContent = done.length ? ` · ${done.length} of ${links.length} finished` : "";
  }
}
