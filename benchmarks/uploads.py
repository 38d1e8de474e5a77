"""Ten visitors each upload a table of nearly 10 MB, and one then tries high degrees."""

import asyncio
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.load import leave
from benchmarks.report import Failure, Options, Row, size
from benchmarks.servers import REGVIZ, Server, serve
from benchmarks.visitor import Files, Visitor


def content(seed: int, columns: int, digits: str | None) -> bytes:
    values = np.random.default_rng(seed).normal(size=(100_000, columns))
    return str(
        pd.DataFrame(values).add_prefix("c").to_csv(index=False, float_format=digits)
    ).encode()


async def measure(server: Server, count: int, columns: int, digits: str | None) -> list[Row]:
    visitors = [Visitor(server, Files([], []), "/data?source=upload") for _ in range(count)]
    for seed, visitor in enumerate(visitors):
        await visitor.open()
        try:
            await visitor.upload(file := content(seed, columns, digits))
        except Failure as failure:
            if "memory is full" not in str(failure):
                raise
    if not (fitted := [each for each in visitors if each.stage]):
        raise Failure("no upload was fitted")
    peaks = {f"{len(fitted)} accepted": server.memory(peak=True)}
    for degree in range(5, 9):
        await fitted[0].report(degree=str(degree))
    peaks["then degrees 5 to 8"] = server.memory(peak=True)
    await leave(visitors)
    what = f"Peak memory with {count} uploads of {size(len(file))} and {columns} columns"
    return [
        Row(f"{what}, {when}", size(peak), target="< 600 MB", met=peak < 600e6)
        for when, peak in peaks.items()
    ]


def run(options: Options) -> Iterator[Row]:
    for columns, digits in ((13, "%.4f"), (5, None)):
        with serve(REGVIZ, "--server.enableXsrfProtection=false") as server:
            rows = asyncio.run(measure(server, options.count(10, 2), columns, digits))
        yield from rows
