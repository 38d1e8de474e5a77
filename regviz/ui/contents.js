// The Learn page's component. It follows stage/static/contents.js, whose showProgress it calls.
/* global showProgress */

export default function ({ data, parentElement: parent, setTriggerValue }) {
  parent.cards ??= parent.appendChild(document.createElement("div"));
  parent.cards.innerHTML = data; // from lessons/contents.py, which escapes an author's words
  showProgress(parent.cards);
  // Followed as it is, a link would load the whole app again and begin a new visit.
  parent.cards.onclick = (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("open", { ...link.dataset });
  };
}
