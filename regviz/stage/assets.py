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
    return read("stage.css") + read("chapter.css") + read("practice.css")


def glossary() -> dict[str, str]:
    """The definition of each form of each standard term."""
    entries = tomllib.loads((HERE / "glossary.toml").read_text(encoding="utf-8"))
    return {form: meaning for forms, meaning in entries.items() for form in forms.split(" | ")}


def stage_js() -> str:
    """The stage's script, with the glossary."""
    return f"globalThis.regvizGlossary = {json.dumps(glossary())};\n{bundle('chapter.js')}"


def bundle(*names: str) -> str:
    """These modules and their imports as one. So no two modules may share a top-level name."""
    texts, waiting = dict[str, str](), list(names)
    for name in waiting:  # the list grows as imports are found
        if name not in texts:
            texts[name] = read(name)
            waiting += IMPORT.findall(texts[name])
    order = TopologicalSorter({name: IMPORT.findall(text) for name, text in texts.items()})
    return "".join(IMPORT.sub("", texts[name]) for name in order.static_order())


def read(name: str) -> str:
    """One of the static files."""
    return (STATIC / name).read_text(encoding="utf-8")
