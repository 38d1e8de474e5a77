"""The stage's static files, served by Streamlit itself so that no other host is needed."""

import gzip
import shutil
import tempfile
import zlib
from importlib.resources import files
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component

STATIC = Path(__file__).parent / "static"
LOADER = (STATIC / "loader.js").read_text(encoding="utf-8")


def plotly_js() -> bytes:
    """plotly.js, from the installed plotly package."""
    return files("plotly").joinpath("package_data/plotly.min.js").read_bytes()


def folder() -> str:
    """The address of the files, relative to the page."""
    directory, version = _prepared()
    return f"component/{declare_component(version, path=directory.name).name}"


@st.cache_resource(
    show_spinner=False, validate=lambda kept: Path(kept[0].name, "stage.js").exists()
)
def _prepared() -> tuple[tempfile.TemporaryDirectory[str], str]:
    """A folder of the files, and a name that changes when they do, for browsers' caches."""
    directory = tempfile.TemporaryDirectory(prefix="regviz-")
    target = Path(shutil.copytree(STATIC, directory.name, dirs_exist_ok=True))
    (target / "plotly.min.js.gz").write_bytes(gzip.compress(plotly_js(), 6, mtime=0))
    digest = zlib.crc32(b"".join(path.read_bytes() for path in sorted(target.iterdir())))
    return directory, f"v{digest:x}"
