// The stage's Streamlit component. Its text travels with every scene, so it only fetches the rest.
/* global loadFont, loadPlotly, loadStage */ // from files.js, which host.py puts before this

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
  parent.regvizGone = false;
  loadStage().then(
    ({ Stage }) => {
      if (parent.regvizGone || !parent.isConnected) return;
      parent.regviz ??= new Stage(parent, { headed: true, plotly: loadPlotly() });
      parent.regviz.channel.send = (report) => setTriggerValue("report", report);
      parent.regviz.channel.serverWorks = () => Boolean(document.querySelector("[data-test-script-state=running][data-test-connection-state=CONNECTED]"));
      const end = data.indexOf(10); // of the scene's line of JSON, which a sweep may follow
      parent.regviz.show(new TextDecoder().decode(data.subarray(0, end)), data.subarray(end + 1));
      if (parent.querySelector("math")) loadFont();
    },
    () => (parent.textContent = "The charts could not be loaded. Check the connection, and reload."),
  );
  return () => {
    parent.regvizGone = true;
    parent.regviz?.destroy();
    parent.regviz = null;
  };
}
