"""Rows of the table of results, and the machine that gave them."""

import math
import os
import platform
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

HEADER = "| What | Ours | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|"
PACKAGES = "numpy pandas scipy streamlit plotly statsmodels scikit-learn playwright"


class Failure(Exception):  # noqa: N818 - it is not always an error in the code
    """What was to be timed did not happen, so there is no figure to give."""


@dataclass(frozen=True)
class Options:
    """The command line's choices."""

    quick: bool = False
    nist: Path | None = None

    def count(self, full: int, quick: int) -> int:
        return quick if self.quick else full


@dataclass(frozen=True)
class Row:
    """One line of the table. A row without a target is there to explain the others."""

    what: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        met = "" if self.met is None else "yes" if self.met else "**no**"
        cells = (self.what, self.ours, self.baseline, self.ratio, self.target, met)
        return f"| {' | '.join(' '.join(cell.replace('|', '/').split()) for cell in cells)} |"


def seconds(value: float) -> str:
    if not math.isfinite(value):
        return "never" if value > 0 else "unknown"
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def size(value: float) -> str:
    if math.isnan(value):
        return "unknown"
    return f"{value / 1e6:,.1f} MB" if abs(value) >= 1e6 else f"{value / 1e3:.0f} kB"


def sooner(what: str, ours: float, baseline: float, times: float | None) -> Row:
    """A time that should be `times` shorter than the baseline's."""
    ratio = baseline / ours
    target, met = (f"≥ {times:g}× sooner", ratio >= times) if times else ("", None)
    return Row(what, seconds(ours), seconds(baseline), f"{ratio:.2f}× sooner", target, met)


def within(
    what: str,
    ours: float,
    baseline: float,
    times: float | None,
    show: Callable[[float], str] = seconds,
) -> Row:
    """A cost that should be at most `times` the baseline's."""
    ratio = ours / baseline
    target, met = (f"≤ {times:g}×", ratio <= times) if times else ("", None)
    return Row(what, show(ours), show(baseline), f"{ratio:.2f}×", target, met)


def medians(repeats: int, *calls: Callable[[], object]) -> list[float]:
    """Each call's median time. They take turns, so that a busy moment slows them alike."""
    times = np.empty((repeats, len(calls)))
    for repeat in range(repeats):
        for place, call in enumerate(calls):
            start = time.perf_counter()
            call()
            times[repeat, place] = time.perf_counter() - start
    return [float(value) for value in np.median(times, axis=0)]


def peak_memory(call: Callable[[], object]) -> int:
    """The most bytes that Python and NumPy hold at once for this call."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def machine() -> str:
    """The hardware and the versions."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parts = [names[0] if names else platform.processor(), f"{cores} cores"]
    if hasattr(os, "sysconf"):
        parts.append(f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB")
    parts.append(f"{platform.system()} {platform.machine()}")
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES.split())
    return f"{', '.join(parts)}. Python {platform.python_version()}, {versions}."
