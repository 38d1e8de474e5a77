"""Reading a large table, against pandas."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd

import regviz
from benchmarks.report import Failure, Options, Row, medians, peak_memory, seconds, size, within


def content(rows: int, columns: int = 20, **style: str) -> bytes:
    """Short numbers, since 100,000 × 20 of them must fit in 10 MB."""
    values = np.random.default_rng(0).integers(0, 999, (rows, columns)) / 10
    return str(pd.DataFrame(values).add_prefix("c").to_csv(index=False, **style)).encode()


def run(options: Options) -> Iterator[Row]:
    rows, count = options.count(100_000, 20_000), options.count(5, 1)
    for name, sep, decimal in (
        ("commas", ",", "."),
        ("semicolons", ";", ","),
        ("spaces", " ", "."),
    ):
        style = {"sep": sep, "decimal": decimal}
        file = content(rows, **style)

        def theirs(file: bytes = file, style: dict[str, str] = style) -> pd.DataFrame:
            return pd.read_csv(BytesIO(file), **style)

        ours = partial(regviz.read_table, file, "c0")
        if not np.allclose(ours().X, theirs().to_numpy()[:, 1:]):
            raise Failure(f"the table with {name} was misread")
        mine, baseline = medians(count, ours, theirs)
        what, met = f"Read {rows:,} × 20, {name}, against pandas", mine <= 5 * baseline
        yield Row(what, seconds(mine), seconds(baseline), f"{mine / baseline:.1f}×", "≤ 5×", met)
    large, small = (partial(regviz.read_table, content(n), "c0") for n in (rows, rows // 10))
    what = f"{rows:,} rows against {rows // 10:,}"
    yield within(f"Reading's time, {what}", *medians(count, large, small), 12)
    yield within(f"Reading's memory, {what}", peak_memory(large), peak_memory(small), 12, size)
