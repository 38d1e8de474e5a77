"""Web pages that show the stage with no server and no network."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from string import Template

from regviz.figures.scene import Scene
from regviz.figures.serverless import with_only
from regviz.stage import assets
from regviz.stage.payload import encode

SIGNATURE = '<meta name="generator" content="regviz">'
SHARED = "regviz-stage.css", "regviz-stage.js", "regviz-plotly.js", "regviz-maths.css"
WITHOUT_SCRIPTS = (
    "<noscript><p>This page needs scripts, and they are switched off here. Download the page, or "
    "open it in a browser tab of its own.</p></noscript>"
)


def page(scene: Scene, step: int, title: str = "regviz", with_font: bool = True) -> bytes:
    """One scene as one file, which plays and scrubs. The font for formulas adds 2 MB."""
    return _whole(title, with_only(scene), step, "", with_font)


def lesson_file(title: str, first: Scene, step: int, states: bytes) -> bytes:
    """A lesson with all its states, as one file."""
    start = f'new Lookup(stage, {{}}).load(bytesOf("{b64encode(states).decode()}"));'
    return _whole(title, first, step, start, with_font=True)


def lesson_page(
    title: str, about: str, first: Scene, step: int, pages: Mapping[str, str], states: str
) -> bytes:
    """A lesson beside `shared_files`. Its charts do not wait for plotly.js, or for `states`."""
    css, stage, plotly, font = SHARED
    script = f"""window.lookup = new Lookup(stage, {_data(json.dumps(pages))});
addEventListener("load", async () => {{
  await stage.refresh();
  const onload = (event) => lookup.load(event.target.states);
  document.head.append(html("script", {{ src: {json.dumps(states)}, onload }}));
  document.head.append(html("link", {{ rel: "stylesheet", href: "{font}" }}));
}});"""
    head = f'<link rel="stylesheet" href="{css}">'
    head += f'<script src="{stage}"></script><script async src="{plotly}"></script>'
    return document(title, head, _body(first, step, "", script), about)


def chapter_page(title: str, about: str, html: str, states: Sequence[str]) -> bytes:
    """A chapter beside `shared_files`. Its text waits for nothing else."""
    _, stage, plotly, font = SHARED
    body = f"""<header><a href="index.html">regviz</a></header><main>{html}</main>
<script src="{stage}"></script>
<script type="module">
const load = (src) =>
  new Promise((onload) => document.head.append(html("script", {{ src, onload }})));
let plotly;
const states = async (place) => (await load({_data(json.dumps(states))}[place])).target.states;
new ChapterPage(document.querySelector(".rv-chapter"), () => (plotly ??= load("{plotly}")), states);
</script>
<link rel="stylesheet" href="{font}">"""
    return document(title, f"<style>{assets.stage_css()}</style>", body, about)


def states_file(states: bytes) -> bytes:
    """A script, since a page from a file or in a sandbox can fetch nothing else."""
    return f'document.currentScript.states = bytesOf("{b64encode(states).decode()}");'.encode()


def shared_files() -> dict[str, bytes]:
    """What every published lesson needs."""
    script = re.sub(r"^export ", "", assets.stage_js(), flags=re.MULTILINE)
    contents = (
        assets.stage_css().encode(),
        f'"use strict";{script}'.encode(),
        assets.plotly(),
        font_css().encode(),
    )
    return dict(zip(SHARED, contents, strict=True))


def document(title: str, head: str, body: str, description: str = "") -> bytes:
    """A page around some HTML. A link's preview shows its title and description."""
    previews = {"description": description, "og:description": description, "og:title": title}
    head += "".join(
        f'<meta {"property" if ":" in name else "name"}="{name}" content="{escape(text)}">'
        for name, text in previews.items()
        if text
    )
    template = Template((assets.HERE / "offline.html").read_text(encoding="utf-8"))
    return template.substitute(title=escape(title), head=SIGNATURE + head, body=body).encode()


def _whole(title: str, scene: Scene, step: int, script: str, with_font: bool) -> bytes:
    before = f"""{assets.stage_js()}
const plotly = await gunzipped(bytesOf("{b64encode(assets.packed_plotly()).decode()}"));
document.head.append(html("script", {{}}, plotly));"""
    body = _body(scene, step, before, script)
    font = font_css() if with_font else ""
    return document(title, f"<style>{assets.stage_css()}{font}</style>", body)


def _body(scene: Scene, step: int, before: str, after: str) -> str:
    return f"""<main>{WITHOUT_SCRIPTS}</main>
{scene_element(scene, step, "scene")}
<script type="module">
{before}
const main = document.querySelector("main");
const stage = (main.regviz = new Stage(main));
stage.show(document.getElementById("scene").textContent);
{after}
</script>"""


def scene_element(scene: Scene, step: int, name: str) -> str:
    """A scene as data in a page, under this id."""
    return data_element(encode(scene, step=step, epoch="saved"), name)


def data_element(text: str, name: str) -> str:
    """Any JSON as data in a page, under this id."""
    return f'<script type="application/json" id="{name}">{_data(text)}</script>'


def _data(text: str) -> str:
    """JSON in which no name from the data can close the script element."""
    return text.replace("<", "\\u003c")


def font_css() -> str:
    """The font for formulas, as CSS that needs no other file."""
    source = f"url(data:font/ttf;base64,{b64encode(assets.maths_font()).decode()})"
    return f"@font-face {{ font-family: regviz-maths; src: {source}; }}"
