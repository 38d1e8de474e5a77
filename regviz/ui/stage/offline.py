"""A scene as one HTML file that plays with no server and no network."""

import base64
import json
from string import Template

from regviz.figures.arrangement import without_server
from regviz.figures.payload import encode
from regviz.figures.scene import Scene
from regviz.ui.stage.assets import STATIC, plotly_js


def page(scene: Scene, step: int) -> bytes:
    """The stage's own modules go in as data addresses, under the names that they import."""
    modules = {}
    for path in sorted(STATIC.glob("*.js")):
        source = path.read_bytes().replace(b'from "./', b'from "regviz/')
        modules[f"regviz/{path.name}"] = (
            f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
        )
    template = Template((STATIC.parent / "offline.html").read_text(encoding="utf-8"))
    return template.substitute(
        css=(STATIC / "stage.css").read_text(encoding="utf-8"),
        plotly=plotly_js().decode(),
        imports=json.dumps({"imports": modules}),
        # No name from the data can close the script element.
        scene=encode(without_server(scene), step=step, epoch="saved").replace("<", "\\u003c"),
    ).encode()
