"""Workarounds for the behaviour of Streamlit and its hosts, each with its reason.

Those that are styles are in host.css, and those that use private parts are in internals.py.
tests/ui/test_host.py and tests/browser/test_reliance.py fail when a library changes under one.
"""

import ctypes
import gc
import hashlib
import json
import re
import tempfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from secrets import token_hex

import streamlit as st
from streamlit.components.v1 import declare_component
from threadpoolctl import threadpool_limits

from regviz.stage.assets import bundle, maths_font, packed, packed_plotly, read, stage_css, stage_js
from regviz.visit.upload_quota import GLIBC

HERE = Path(__file__).parent
STYLES = HERE / "host.css"
MALLOC = {-8: 1, -3: 4_000_000, -1: 16_000_000}  # M_ARENA_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD
CARDS = bundle("contents.js") + (HERE / "contents.js").read_text(encoding="utf-8")
WATCH = (HERE / "watch.js").read_text(encoding="utf-8")


@cache
def tune() -> None:
    """Suit the process, once, to many visitors with small requests."""
    # Idle BLAS threads burn CPU on small matrices, and each visitor has a thread already.
    threadpool_limits(1)
    # The modules stay for good, and a full collection would stop every visitor to walk them.
    gc.freeze()
    # glibc would keep freed tables' memory: apart for each thread, and in blocks of up to 32 MB.
    for option, value in MALLOC.items() if GLIBC else ():
        ctypes.CDLL(None).mallopt(option, value)


def literal(words: str) -> str:
    """Markdown that shows exactly these words, since Streamlit reads every label as Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(words.split()))
    # Streamlit finds emoji, icons, addresses and arrows even in escaped text. A word joiner,
    # which has no width, stops that.
    return re.sub(r"(\\[:@<>-]|www)(?=\S)", "\\1\u2060", escaped)


def page_address() -> str:
    """The page's address for others. Community Cloud runs the app in a frame under /~/+/."""
    return (st.context.url or "").replace("/~/+", "")


def replace_query(query: str) -> None:
    """Change the address in place. `st.query_params` would add an entry to the history."""
    _navigate(f"?{query}", "replace")


def go(page: str, query: str, replace: bool) -> None:
    """Turn to a page with one entry in the history, or none.

    `st.switch_page` adds two, the first with the old path and the new query, which traps Back.
    """
    _navigate(
        f"./{page}?{query}",
        "replace" if replace else "push",
        "dispatchEvent(new PopStateEvent('popstate'));",
    )
    st.stop()


def _navigate(address: str, how: str, then: str = "") -> None:
    """Streamlit hides its embed keys from Python, and a host that frames the app must be told."""
    script = f"""{{
      const address = new URL({json.dumps(address)}, location.href);
      const kept = location.search.slice(1).split("&").filter((pair) => pair.startsWith("embed"));
      address.search = [address.search.slice(1), ...kept].filter(Boolean).join("&");
      history.{how}State({{}}, "", address);
      {then}
      const message = {{ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: address.search }};
      parent.postMessage(message, "*");
    }}"""
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def watch() -> None:
    """Watch the connection, from outside any fragment. watch.js says why."""
    st.components.v2.component("regviz_watch", js=WATCH, isolate_styles=False)(
        key="watch", data={"run": token_hex(4)}, on_wake_change=lambda: None
    )


def cards(html: str, on_open: Callable[[], None]) -> None:
    """Show the tracks' cards. Streamlit cannot read a browser's storage, so a component does."""
    st.components.v2.component(
        "regviz_cards", css=read("contents.css"), js=CARDS, isolate_styles=False
    )(key="cards", data=html, on_open_change=on_open)


def script(name: str) -> str:
    """The script of a component that fetches the stage's files.

    A component of the first kind is declared only to serve that folder: Streamlit's own static
    route needs a folder beside the script, and its routes are not known to work on Cloud.
    """
    directory, version = _prepared()
    address = f"component/{declare_component(version, path=directory.name).name}"
    return _source("files.js").replace("$folder", address) + _source(name)


@cache
def _source(name: str) -> str:
    return (HERE / name).read_text(encoding="utf-8")


def folder() -> str:
    """Where those files are. It changes if the system has cleared its temporary files."""
    return _prepared()[0].name


def serve(gzipped: bytes) -> str:
    """Put a file beside them, and return the name by which files.js fetches it."""
    name = digest(gzipped)
    # Another visitor may be fetching the same file, so it must appear whole.
    (unfinished := Path(folder(), token_hex(8))).write_bytes(gzipped)
    unfinished.replace(Path(folder(), f"{name}.gz"))
    return name


def digest(content: bytes) -> str:
    """A short name that differs for each content."""
    return hashlib.sha256(content).hexdigest()[:20]


@st.cache_resource(
    show_spinner=False, validate=lambda kept: Path(kept[0].name, "stage.js.gz").exists()
)
def _prepared() -> tuple[tempfile.TemporaryDirectory[str], str]:
    """A folder of the files, and a name that changes when they do, for browsers' caches."""
    directory, checksum = tempfile.TemporaryDirectory(prefix="regviz-"), 0
    files = {
        "stage.js": stage_js().encode(),
        "stage.css": stage_css().encode(),
        "maths.ttf": maths_font(),
    }
    files = {name: packed(content) for name, content in files.items()} | {
        "plotly.js": packed_plotly()
    }
    for name, content in files.items():
        Path(directory.name, f"{name}.gz").write_bytes(content)
        checksum = zlib.crc32(content, checksum)
    return directory, f"v{checksum:x}"
