// Says when the connection is down, and runs the whole script when it is back. Streamlit may not,
// and a new session would then drop each report, since it knows no fragment of the old one.
export default function ({ data, parentElement, setTriggerValue }) {
  const app = document.querySelector(".stApp");
  const watch = (parentElement.regvizWatch ??= start(app));
  watch.wake = () => setTriggerValue("wake", Date.now());
  if (watch.waking && watch.run !== data.run) {
    watch.waking = false;
    whenIdle(app, () => dispatchEvent(new Event("regviz-back"))); // the stage sends its report again
  }
  watch.run = data.run;
  return () => {
    watch.stop();
    parentElement.regvizWatch = null;
  };
}

const whenIdle = (app, act) => (app.dataset.testScriptState === "notRunning" ? act() : setTimeout(() => whenIdle(app, act), 50));

function start(app) {
  const notice = Object.assign(document.createElement("p"), { className: "rv-offline", role: "status" });
  app.append(notice);
  const watch = { broken: false };
  const check = () => {
    const connected = app.dataset.testConnectionState === "CONNECTED";
    if (connected && watch.broken) {
      watch.waking = true;
      watch.wake();
    }
    watch.broken = !connected;
    const waiting = document.querySelector("[data-stage]")?.parentNode.regviz?.channel.inFlight;
    const words = connected && (navigator.onLine || !waiting) ? "" : "You are offline. Play still works. What you draw or drag will be sent when the connection is back.";
    if (notice.textContent !== words) notice.textContent = words;
    // A host's buttons come when they like, and host.css makes room for them.
    const buttons = document.querySelector("[data-testid=stToolbarActionButton]")?.parentElement;
    if (buttons) app.style.setProperty("--rv-host", `${buttons.offsetWidth}px`);
    // Streamlit's own dialog would cover the stage, and advise a student to restart the server.
    const dialog = document.querySelector("[role=dialog]");
    if (!connected && dialog?.textContent.includes("Connection error")) dialog.querySelector("button[aria-label=Close]")?.click();
  };
  const [timer, observer] = [setInterval(check, 500), new MutationObserver(check)];
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  watch.stop = () => {
    clearInterval(timer);
    observer.disconnect();
    notice.remove();
  };
  return watch;
}
