"""A scene as one HTML file that plays with no server and no network."""

from string import Template

from regviz.figures.arrangement import without_server
from regviz.figures.scene import Scene
from regviz.stage import assets
from regviz.stage.payload import encode


def page(scene: Scene, step: int) -> bytes:
    """The scene, with the same stage code that the app serves."""
    template = Template((assets.HERE / "offline.html").read_text(encoding="utf-8"))
    return template.substitute(
        css=assets.stage_css(),
        plotly=assets.plotly_js(),
        stage=assets.stage_js(),
        # No name from the data can close the script element.
        scene=encode(without_server(scene), step=step, epoch="saved").replace("<", "\\u003c"),
    ).encode()
