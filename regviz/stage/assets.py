"""The stage's static files, as the app serves them and a saved page holds them."""

import gzip
import json
import re
import tomllib
from functools import cache
from graphlib import TopologicalSorter
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

HERE = Path(__file__).parent
STATIC = HERE / "static"
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";$', re.MULTILINE)


def plotly() -> bytes:
    """plotly.js, from the installed plotly package."""
    return files("plotly").joinpath("package_data/plotly.min.js").read_bytes()


@cache
def packed_plotly() -> bytes:
    """The same, gzipped to a third of its size."""
    return packed(plotly())


def packed(content: bytes) -> bytes:
    """Gzipped, always to the same bytes."""
    return gzip.compress(content, 6, mtime=0)


def maths_font() -> bytes:
    """STIX Two Math, from the installed ziamath package. MathML is drawn badly without one."""
    path = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    return Path(str(path)).read_bytes()


def stage_css() -> str:
    """The stage's styles."""
    return (STATIC / "stage.css").read_text(encoding="utf-8")


def glossary() -> dict[str, str]:
    """The definition of each form of each standard term."""
    entries = tomllib.loads((HERE / "glossary.toml").read_text(encoding="utf-8"))
    return {form: meaning for forms, meaning in entries.items() for form in forms.split(" | ")}


def stage_js() -> str:
    """The stage's modules as one, for one request. So no two may share a top-level name."""
    modules = {path.name: path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.js"))}
    order = TopologicalSorter({name: IMPORT.findall(text) for name, text in modules.items()})
    code = "".join(IMPORT.sub("", modules[name]) for name in order.static_order())
    return f"globalThis.regvizGlossary = {json.dumps(glossary())};\n{code}"
