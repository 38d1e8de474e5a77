"""Every workaround for Streamlit's behaviour, with its reason."""

import gzip
import tempfile
import zlib
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component

from regviz.stage.assets import plotly_js, stage_css, stage_js

LOADER = Path(__file__).with_name("loader.js").read_text(encoding="utf-8")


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
