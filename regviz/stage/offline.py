"""A scene as one HTML file that plays with no server and no network."""

from base64 import b64encode
from string import Template

from regviz.figures.arrangement import without_server
from regviz.figures.scene import Scene
from regviz.stage import assets
from regviz.stage.payload import encode


def page(scene: Scene, step: int) -> bytes:
    """The scene, with the same stage code that the app serves."""
    template = Template((assets.HERE / "offline.html").read_text(encoding="utf-8"))
    json, css = encode(without_server(scene), step=step, epoch="saved"), assets.stage_css()
    if '"tree":' in json:
        source = f"url(data:font/ttf;base64,{b64encode(assets.maths_font()).decode()})"
        css += f"@font-face {{ font-family: regviz-maths; src: {source}; }}"
    return template.substitute(
        css=css,
        plotly=b64encode(assets.packed_plotly()).decode(),
        stage=assets.stage_js(),
        scene=json.replace("<", "\\u003c"),  # no name from the data can close the script element
    ).encode()
