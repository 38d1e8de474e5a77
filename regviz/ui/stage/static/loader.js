// The Streamlit component. Its text travels with every scene, so it only fetches the rest.
const address = (path) => new URL(path, document.baseURI).href;

const attach = (tag, properties) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );

// plotly.js comes gzipped once and for all, since Streamlit would gzip it anew for each visitor.
async function loadPlotly(url) {
  const packed = (await fetch(url)).body.pipeThrough(new DecompressionStream("gzip"));
  const script = new Blob([await new Response(packed).blob()], { type: "text/javascript" });
  await attach("script", { src: URL.createObjectURL(script) });
}

export default function ({ data, parentElement: parent, setTriggerValue }) {
  const { folder, json } = data;
  window.regvizLoading ??= Promise.all([
    import(address(`${folder}/stage.js`)),
    attach("link", { rel: "stylesheet", href: address(`${folder}/stage.css`) }),
    loadPlotly(address(`${folder}/plotly.min.js.gz`)),
  ]);
  parent.regvizGone = false;
  window.regvizLoading.then(
    ([{ Stage }]) => {
      if (parent.regvizGone) return;
      parent.regviz ??= new Stage(parent);
      parent.regviz.channel.send = (report) => setTriggerValue("report", report);
      parent.regviz.show(json);
    },
    () => (parent.textContent = "The charts could not be loaded. Check the connection, and reload."),
  );
  return () => {
    parent.regvizGone = true;
    parent.regviz?.destroy();
    parent.regviz = null;
  };
}
