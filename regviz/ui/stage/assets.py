"""The stage's static files, served by Streamlit itself so that no other host is needed."""

import gzip
import re
import tempfile
import zlib
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component

HERE = Path(__file__).parent
STATIC = HERE / "static"
LOADER = (HERE / "loader.js").read_text(encoding="utf-8")
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";$', re.MULTILINE)


def plotly_js() -> str:
    """plotly.js, from the installed plotly package."""
    return files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8")


def stage_css() -> str:
    """The stage's styles."""
    return (STATIC / "stage.css").read_text(encoding="utf-8")


def stage_js() -> str:
    """The stage's modules as one, for one request. So no two may share a top-level name."""
    modules = {path.name: path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.js"))}
    order = TopologicalSorter({name: IMPORT.findall(text) for name, text in modules.items()})
    return "".join(IMPORT.sub("", modules[name]) for name in order.static_order())


def loader() -> str:
    """The component's script, which fetches the files."""
    directory, version = _prepared()
    folder = f"component/{declare_component(version, path=directory.name).name}"
    return LOADER.replace("$folder", folder)


@st.cache_resource(
    show_spinner=False, validate=lambda kept: Path(kept[0].name, "stage.js.gz").exists()
)
def _prepared() -> tuple[tempfile.TemporaryDirectory[str], str]:
    """A folder of the files, and a name that changes when they do, for browsers' caches."""
    directory, digest = tempfile.TemporaryDirectory(prefix="regviz-"), 0
    texts = {"stage.js": stage_js(), "stage.css": stage_css(), "plotly.js": plotly_js()}
    for name, text in texts.items():
        packed = gzip.compress(text.encode(), 6, mtime=0)
        Path(directory.name, f"{name}.gz").write_bytes(packed)
        digest = zlib.crc32(packed, digest)
    return directory, f"v{digest:x}"
