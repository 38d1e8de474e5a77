// The stage's files, for the components that need them. Each is fetched once for a page.
const FOLDER = "$folder"; // filled in by host.py

const attach = (tag, properties) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );

// The files come gzipped once and for all, since Streamlit would gzip them anew for each visitor.
// It gives them no lifetime in a cache, but a file's address changes whenever its content does.
export const fetched = (name) => fetch(new URL(`${FOLDER}/${name}.gz`, document.baseURI), { cache: "force-cache" });

async function unpacked(name, type) {
  const content = await new Response((await fetched(name)).body.pipeThrough(new DecompressionStream("gzip"))).blob();
  return URL.createObjectURL(new Blob([content], { type }));
}

export const loadStage = () =>
  (window.regvizStage ??= Promise.all([
    unpacked("stage.js", "text/javascript").then((url) => import(url)),
    unpacked("stage.css", "text/css").then((href) => attach("link", { rel: "stylesheet", href })),
  ]).then(([module]) => module));

// Running plotly.js takes a while, so the charts are first painted without it.
const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
export const loadPlotly = () =>
  (window.regvizPlotly ??= Promise.all([unpacked("plotly.js", "text/javascript"), painted()]).then(([src]) => attach("script", { src })));

export const loadFont = () =>
  (window.regvizFont ??= unpacked("maths.ttf", "font/ttf").then((url) => document.fonts.add(new FontFace("regviz-maths", `url(${url})`))));
