// A chapter's Streamlit component. The chapter and its figures' states come as files, which Python
// makes when the first reader asks for them. `data` names those that exist.
/* global fetched, loadFont, loadPlotly, loadStage, unpacked */ // from files.js

async function open(parent) {
  const [{ ChapterPage }, address] = await Promise.all([loadStage(), unpacked(parent.files.text, "text/html")]);
  const text = await (await fetch(address)).text();
  if (!parent.isConnected) return;
  const holder = parent.appendChild(document.createElement("div"));
  holder.innerHTML = text; // from publish/chapters.py, which escapes an author's HTML
  const loadStates = (place) => new Promise((resolve) => askFor(parent, parent.waiting.set(place, resolve)));
  parent.chapter = new ChapterPage(holder.querySelector(".rv-chapter"), loadPlotly, loadStates);
  const jump = (hash) => document.getElementById(decodeURIComponent(hash.slice(1)))?.scrollIntoView();
  holder.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link) return;
    event.preventDefault(); // Streamlit would take a change of the address for a new page
    jump(link.hash);
  });
  jump(location.hash);
  loadFont();
}

/** Fetch the states that exist, and ask Python for one that does not. The latest is nearest the reader. */
function askFor(parent) {
  for (const [place, resolve] of parent.waiting) {
    const name = parent.files.states[place];
    if (name && parent.waiting.delete(place)) resolve(fetched(name).then((reply) => reply.arrayBuffer()));
  }
  const missing = [...parent.waiting.keys()];
  if (missing.length && !missing.includes(parent.asked)) parent.ask((parent.asked = missing.at(-1)));
}

export default function ({ data, parentElement: parent, setStateValue }) {
  Object.assign(parent, { files: data, ask: (place) => setStateValue("wanted", place) });
  parent.waiting ??= new Map();
  parent.opening ??= open(parent).catch(() => (parent.textContent = "The chapter could not be loaded. Check the connection, and reload."));
  askFor(parent);
  return () => parent.chapter?.destroy();
}
