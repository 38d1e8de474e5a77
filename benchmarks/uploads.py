"""Large uploads: many at once, their fits beside a class, and the room that they leave."""

import asyncio
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.load import Tally, arrive, leave
from benchmarks.report import Failure, Options, Row, seconds, size
from benchmarks.servers import REGVIZ, Server, serve
from benchmarks.visitor import Files, Visitor

UPLOAD = "/data?source=upload"
NO_XSRF = "--server.enableXsrfProtection=false"
FIVE_ROWS = b"x,y\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n5,10.3\n"


def content(seed: int, columns: int, digits: str | None) -> bytes:
    values = np.random.default_rng(seed).normal(size=(100_000, columns))
    return str(
        pd.DataFrame(values).add_prefix("c").to_csv(index=False, float_format=digits)
    ).encode()


def grades(seed: int) -> bytes:
    """Ten classes that nearly separate, whose fit takes the most memory for its size."""
    draws = np.random.default_rng(seed)
    table = pd.DataFrame(draws.normal(size=(100_000, 2)), columns=["a", "b"])
    marks = table.sum(axis=1) + draws.normal(0, 0.07, len(table))
    table["grade"] = pd.qcut(marks, 10, labels=list("ABCDEFGHIJ"))
    return str(table.to_csv(index=False, float_format="%.4f")).encode()


async def measure(server: Server, count: int, columns: int, digits: str | None) -> list[Row]:
    """Each uploads nearly 10 MB, and one then tries high degrees."""
    visitors = [Visitor(server, Files([], []), UPLOAD) for _ in range(count)]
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


async def beside_a_class(server: Server, count: int) -> list[Row]:
    """Three visitors ask for the largest fits allowed, and a fourth then uploads five rows."""
    students = [Visitor(server, Files([], []), f"/?lesson=cliff&student={i}") for i in range(count)]
    present = await arrive(students, Tally())
    small, *large = (Visitor(server, Files([], []), UPLOAD) for _ in range(4))
    await small.open()
    for seed, visitor in enumerate(large):
        await visitor.open()
        await visitor.upload(grades(seed))
    fits = asyncio.gather(*(each.report(degree="5") for each in large))
    await asyncio.sleep(2)
    wait = await small.upload(FIVE_ROWS)
    await fits
    peak = server.memory(peak=True)
    await leave([*students, small, *large])
    what = f"Three large fits beside a class of {len(present)}"
    return [
        Row(f"{what}: peak memory", size(peak), target="< 690 MB", met=peak < 690e6),
        Row(f"{what}: wait to upload five rows", seconds(wait), target="≤ 2 s", met=wait <= 2),
    ]


def run(options: Options) -> Iterator[Row]:
    for columns, digits in ((13, "%.4f"), (5, None)):
        with serve(REGVIZ, NO_XSRF) as server:
            rows = asyncio.run(measure(server, options.count(10, 2), columns, digits))
        yield from rows
    if count := options.count(300, 0):  # the fits take over a minute
        with serve(REGVIZ, NO_XSRF) as server:
            rows = asyncio.run(beside_a_class(server, count))
        yield from rows
