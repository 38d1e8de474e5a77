"""The class stays, and each visitor changes a setting every ten seconds."""

import asyncio
import time
from collections.abc import Awaitable, Iterator
from functools import partial

import numpy as np

from benchmarks.load import LINKS, Tally, arrive, leave, link
from benchmarks.report import Options, Row, seconds, size, within
from benchmarks.servers import REGVIZ, Server, serve
from benchmarks.visitor import Files, Visitor

PERIOD = 10  # seconds
KINDS = 6  # of change


def change(visitor: Visitor, turn: int) -> Awaitable[float]:
    """Sidebar widgets and reports from the stage, in turn. Each really changes the scenario."""
    draw = visitor.random.uniform
    point = f"{draw(-2, 2):.4f},{draw(-2, 2):.4f}"
    if visitor.page == "redundancy":
        reports = [{"psi_at": point}] * 3
    else:
        reports = [{"start_at": point}, {"lr": f"{draw(0.02, 0.5):.6f}"}, {"step": str(1 + turn)}]
    widgets = [
        partial(visitor.click, "New labels"),
        partial(visitor.slide, "Noise scale"),
        partial(visitor.slide, "Data points"),
    ]
    place, from_stage = divmod(turn % KINDS, 2)
    return visitor.report(**reports[place]) if from_stage else widgets[place]()


async def alone(server: Server, files: Files, rounds: int) -> Tally:
    """The same links and the same changes, one visitor at a time."""
    tally = Tally()
    for number in range(len(LINKS)):
        visitor = Visitor(server, files, link(1000 + number))
        await visitor.open()
        for turn in range(rounds * KINDS):
            await asyncio.sleep(0.05)
            await tally.add(change(visitor, turn))
        await visitor.close()
    return tally


async def together(server: Server, files: Files, count: int, duration: int) -> list[Row]:
    visitors = [Visitor(server, files, link(number)) for number in range(count)]
    single = await alone(server, files, 1 if duration < 60 else 4)
    opening, crowd = Tally(), Tally()
    present = await arrive(visitors, opening)
    start, cpu = time.perf_counter(), server.cpu()
    memory: list[float] = []

    async def stay(number: int, visitor: Visitor) -> None:
        for turn in range(duration // PERIOD):
            # Any moment of the period, so that requests collide as they would in a room.
            due = start + PERIOD * (turn + visitor.random.random())
            await asyncio.sleep(due - time.perf_counter())
            late = time.perf_counter() > start + duration + PERIOD
            if late or not await crowd.add(change(visitor, turn + number // len(LINKS))):
                return

    async def watch() -> None:
        for _ in range(duration):
            await asyncio.sleep(1)
            memory.append(server.memory())

    await asyncio.gather(watch(), *(stay(*each) for each in enumerate(present)))
    busy = (server.cpu() - cpu) / (time.perf_counter() - start)
    peak = server.memory(peak=True)
    await leave(visitors)

    # The caches fill in the first half. A leak goes on through the second.
    half = np.array(memory[duration // 2 :])
    before, after = (float(np.median(part)) for part in np.array_split(half, 5)[::4])
    what, due = f"{count} visitors for {duration} s", count * (duration // PERIOD)
    fine = len(crowd.waits) == due and not (crowd.errors or opening.errors or single.errors)
    errors = f"{crowd.summary} changes ({due} due), {opening.summary} arrivals"
    return [
        Row(f"{what}: errors", errors, single.summary, "", "none", fine),
        within(
            f"{what}: 95th percentile, against one alone",
            crowd.percentile(95),
            single.percentile(95),
            3,
        ),
        Row(f"{what}: median", seconds(crowd.percentile(50)), seconds(single.percentile(50))),
        Row(f"{what}: server CPU", f"{busy:.0%} of a core"),
        Row(f"{what}: peak memory", size(peak), target="< 600 MB", met=peak < 600e6),
        within(f"{what}: memory at the end, against halfway", after, before, 1.05, size),
    ]


def run(options: Options) -> Iterator[Row]:
    with serve(REGVIZ) as server:
        files = Files.record(server)
        rows = asyncio.run(together(server, files, options.count(100, 10), options.count(300, 20)))
    yield from rows
