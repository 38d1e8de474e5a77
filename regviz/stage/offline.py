"""Web pages that show the stage with no server and no network."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from string import Template

from regviz.figures.scene import Scene
from regviz.figures.serverless import with_only
from regviz.stage import assets
from regviz.stage.payload import encode

SIGNATURE = '<meta name="generator" content="regviz">'
SHARED = "regviz-stage.css", "regviz-stage.js", "regviz-plotly.js", "regviz-maths.css"


def page(scene: Scene, step: int, title: str = "regviz", with_font: bool = True) -> bytes:
    """One scene as one file, which plays and scrubs. The font for formulas adds 2 MB."""
    return _whole(title, with_only(scene), step, "", with_font)


def lesson_file(title: str, first: Scene, step: int, states: bytes) -> bytes:
    """A lesson with all its states, as one file."""
    start = f'new Lookup(stage, {{}}).load("{b64encode(states).decode()}");'
    return _whole(title, first, step, start, with_font=True)


def lesson_page(
    title: str, first: Scene, step: int, pages: Mapping[str, str], states: str
) -> bytes:
    """A lesson beside `shared_files`. Its charts do not wait for plotly.js, or for `states`."""
    css, stage, plotly, font = SHARED
    script = f"""window.lookup = new Lookup(stage, {_data(json.dumps(pages))});
addEventListener("load", async () => {{
  await stage.refresh();
  document.head.append(html("script", {{ src: {json.dumps(states)} }}));
  document.head.append(html("link", {{ rel: "stylesheet", href: "{font}" }}));
}});"""
    head = f'<link rel="stylesheet" href="{css}">'
    head += f'<script src="{stage}"></script><script async src="{plotly}"></script>'
    return document(title, head, _body(first, step, "", script))


def states_file(states: bytes) -> bytes:
    """A script, since a page from a file or in a sandbox can fetch nothing else."""
    return f'lookup.load("{b64encode(states).decode()}");'.encode()


def shared_files() -> dict[str, bytes]:
    """What every published lesson needs."""
    script = re.sub(r"^export ", "", assets.stage_js(), flags=re.MULTILINE)
    contents = (
        assets.stage_css().encode(),
        f'"use strict";{script}'.encode(),
        assets.plotly(),
        _font().encode(),
    )
    return dict(zip(SHARED, contents, strict=True))


def document(title: str, head: str, body: str) -> bytes:
    """A page around some HTML."""
    template = Template((assets.HERE / "offline.html").read_text(encoding="utf-8"))
    return template.substitute(title=escape(title), head=SIGNATURE + head, body=body).encode()


def _whole(title: str, scene: Scene, step: int, script: str, with_font: bool) -> bytes:
    before = f"""{assets.stage_js()}
const plotly = await gunzipped(bytesOf("{b64encode(assets.packed_plotly()).decode()}"));
document.head.append(html("script", {{}}, plotly));"""
    body = _body(scene, step, before, script)
    font = _font() if with_font else ""
    return document(title, f"<style>{assets.stage_css()}{font}</style>", body)


def _body(scene: Scene, step: int, before: str, after: str) -> str:
    return f"""<main></main>
<script type="application/json" id="scene">{_data(encode(scene, step=step, epoch="saved"))}</script>
<script type="module">
{before}
const main = document.querySelector("main");
const stage = (main.regviz = new Stage(main));
stage.show(document.getElementById("scene").textContent);
{after}
</script>"""


def _data(text: str) -> str:
    """JSON in which no name from the data can close the script element."""
    return text.replace("<", "\\u003c")


def _font() -> str:
    source = f"url(data:font/ttf;base64,{b64encode(assets.maths_font()).decode()})"
    return f"@font-face {{ font-family: regviz-maths; src: {source}; }}"
