"""A class opens different links within ten seconds, against the baseline under the same load."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Awaitable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.report import Options, Row, seconds, size, within
from benchmarks.servers import BASELINE, REGVIZ, serve
from benchmarks.visitor import ERRORS, Files, Visitor

WINDOW = 10.0  # seconds
LINKS = (
    "/?model=linear",
    "/?model=logistic",
    "/?model=softmax",
    "/?model=linear&features=2",
    "/?model=logistic&features=2&n=200",
    "/redundancy?model=softmax",
)


def link(number: int) -> str:
    """Each has its own seed, so that no visitor finds another's numbers in a cache."""
    return f"{LINKS[number % len(LINKS)]}&seed={number + 1}"


@dataclass
class Tally:
    """Waits and errors. A request that fails counts as an endless wait."""

    waits: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)

    async def add(self, request: Awaitable[float]) -> bool:
        try:
            self.waits.append(await request)
        except ERRORS as error:
            self.waits.append(math.inf)
            self.errors[f"{type(error).__name__} {error}"[:100]] += 1
        return math.isfinite(self.waits[-1])

    def percentile(self, percent: float) -> float:
        return float(np.percentile(self.waits or [math.inf], percent, method="inverted_cdf"))

    @property
    def summary(self) -> str:
        causes = "".join(f"; {count} × {cause}" for cause, count in self.errors.most_common(3))
        return f"{self.errors.total()} of {len(self.waits)}{causes}"


async def arrive(visitors: list[Visitor], tally: Tally) -> list[Visitor]:
    """Open the links at even intervals, and return the visitors who got their charts."""

    async def one(place: int) -> bool:
        await asyncio.sleep(WINDOW * place / len(visitors))
        return await tally.add(visitors[place].open())

    served = await asyncio.gather(*map(one, range(len(visitors))))
    return [visitor for visitor, ok in zip(visitors, served, strict=True) if ok]


async def leave(visitors: list[Visitor]) -> None:
    await asyncio.gather(*(visitor.close() for visitor in visitors))


def measure(script: Path, links: list[str]) -> tuple[Tally, dict[str, str]]:
    """The waits, and some figures that explain them."""
    tally = Tally()
    with serve(script) as server:
        files = Files.record(server)
        visitors = [Visitor(server, files, each) for each in links]

        async def rush() -> None:
            await arrive(visitors, tally)
            await leave(visitors)

        cpu, own = server.cpu(), time.process_time()
        asyncio.run(rush())
        count, fetched = len(visitors), 1 + len(files.early) + len(files.late)
        received = sum(visitor.received for visitor in visitors) / count
        script_wait = float(np.median([visitor.script_wait for visitor in visitors]))
        return tally, {
            "median wait": seconds(tally.percentile(50)),
            "median wait for the script alone": seconds(script_wait),
            "server CPU for each": seconds((server.cpu() - cpu) / count),
            "the benchmark's own CPU for each": seconds((time.process_time() - own) / count),
            "sent to each": f"{size(received)}, {fetched} files",
            "peak memory": size(server.memory(peak=True)),
        }


def run(options: Options) -> Iterator[Row]:
    count = options.count(100, 10)
    ours, our_figures = measure(REGVIZ, [link(i) for i in range(count)])
    theirs, their_figures = measure(BASELINE, [f"/?seed={i + 1}" for i in range(count)])
    what = f"{count} visitors arrive"
    yield Row(f"{what}: errors", ours.summary, theirs.summary, "", "none", not ours.errors)
    yield within(f"{what}: 95th-percentile wait", ours.percentile(95), theirs.percentile(95), 0.2)
    for name, figure in our_figures.items():
        yield Row(f"{what}: {name}", figure, their_figures[name])
