// The Streamlit component. Its text travels with every scene, so it only fetches the rest.
const FOLDER = "$folder"; // filled in by host.py

const attach = (tag, properties) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );

// The files come gzipped once and for all, since Streamlit would gzip them anew for each visitor.
// It gives them no lifetime in a cache, but the folder's name changes whenever they do.
async function unpacked(name, type) {
  const reply = await fetch(new URL(`${FOLDER}/${name}.gz`, document.baseURI), { cache: "force-cache" });
  const content = await new Response(reply.body.pipeThrough(new DecompressionStream("gzip"))).blob();
  return URL.createObjectURL(new Blob([content], { type }));
}

// Streamlit gives each change of the address an entry in the history. A lesson is to have one alone.
const lessonOf = (address) => new URL(address, location.href).searchParams.get("lesson");
history.pushState = (state, title, address) => {
  const stays = lessonOf(address) && lessonOf(address) === lessonOf(location.href);
  History.prototype[stays ? "replaceState" : "pushState"].call(history, state, title, address);
};

// Share is Streamlit's button, and knows only the step that was last reported. So play stops first.
addEventListener("click", (event) => {
  const button = event.target.closest?.(".st-key-share button");
  const stage = document.querySelector("[data-stage]")?.parentNode.regviz;
  if (!button || !stage || !event.isTrusted || (!stage.player.playing && stage.channel.caughtUp("step"))) return;
  event.stopPropagation();
  stage.player.seek(stage.player.step);
  const idle = () => stage.channel.caughtUp("step") && document.querySelector("[data-test-script-state=notRunning]");
  const retry = () => (idle() || !stage.root.isConnected ? button.click() : setTimeout(retry, 30));
  retry();
}, true);

export default function ({ data, parentElement: parent, setTriggerValue }) {
  window.regvizLoading ??= Promise.all([
    unpacked("stage.js", "text/javascript").then((url) => import(url)),
    unpacked("stage.css", "text/css").then((href) => attach("link", { rel: "stylesheet", href })),
    unpacked("plotly.js", "text/javascript").then((src) => attach("script", { src })),
  ]);
  parent.regvizGone = false;
  window.regvizLoading.then(
    ([{ Stage }]) => {
      if (parent.regvizGone || !parent.isConnected) return;
      parent.regviz ??= new Stage(parent, { headed: true });
      parent.regviz.channel.send = (report) => setTriggerValue("report", report);
      parent.regviz.channel.serverWorks = () => Boolean(document.querySelector("[data-test-script-state=running][data-test-connection-state=CONNECTED]"));
      const end = data.indexOf(10); // of the scene's line of JSON, which a sweep may follow
      parent.regviz.show(new TextDecoder().decode(data.subarray(0, end)), data.subarray(end + 1));
      // The font is large, so it waits for the first formula.
      if (!parent.querySelector("math")) return;
      window.regvizFont ??= unpacked("maths.ttf", "font/ttf").then((url) => document.fonts.add(new FontFace("regviz-maths", `url(${url})`)));
    },
    () => (parent.textContent = "The charts could not be loaded. Check the connection, and reload."),
  );
  return () => {
    parent.regvizGone = true;
    parent.regviz?.destroy();
    parent.regviz = null;
  };
}
