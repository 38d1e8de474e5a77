"""A class joins a poll within ten seconds, votes, drags, waits, and follows the presenter."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.load import WINDOW, Tally, arrive, leave
from benchmarks.report import Failure, Options, Row, seconds, size
from benchmarks.servers import REGVIZ, Server, serve
from benchmarks.visitor import PATIENCE, Files, Visitor
from startup import raise_open_file_limit

OPEN_FILES = 256  # the limit that a server starts with on macOS
IDLE = 10.0  # seconds
RUSH = 3.0  # seconds in which a second class votes and drags, which overloads one process


class Student(Visitor):
    async def open(self) -> float:
        """The stage says which browser it is in as soon as it is drawn."""
        return await super().open() + await self.report(hello="")


async def until(visitor: Visitor, holds: Callable[[Any], object]) -> float:
    """The time at which the server has sent such a message, unasked."""
    async with asyncio.timeout(PATIENCE):
        while not holds(visitor.message):
            await visitor.listen()
    return time.perf_counter()


def chosen(message: Any) -> int:
    return int(message["poll"]["status"].split()[0])


async def take_part(
    student: Visitor, choice: int, window: float, tally: Tally, sent: list[float]
) -> None:
    """A fifth of them change their vote, so that a double count would show."""
    await asyncio.sleep(student.random.uniform(0, window))
    sent.append(time.perf_counter())
    if student.random.random() < 0.2:
        await tally.add(student.report(choice=str(1 + choice % 3)))
    await tally.add(student.report(choice=str(choice)))
    await tally.add(student.report(sweep="lr quick"))
    if not student.sweep["final"]:
        await tally.add(student.report(sweep="lr fine"))
    await asyncio.sleep(student.random.uniform(2, WINDOW))
    await tally.add(student.report(lr=str(student.random.choice(student.sweep["values"][65:]))))


async def lecture(server: Server, files: Files, count: int, window: float) -> list[Row]:
    presenter = Visitor(server, files, "/?lesson=cliff&present=1")
    await presenter.open()
    await presenter.report(poll="open")
    code, tally = presenter.message["poll"]["code"], Tally()
    students: list[Visitor] = [
        Student(server, files, f"/?poll={code}&student={i}") for i in range(count)
    ]
    choices, sent = [1 + i * i % 7 % 3 for i in range(count)], list[float]()

    async def counting() -> list[float]:
        return [await until(presenter, lambda m, k=k: chosen(m) > k) for k in range(count)]

    if len(await arrive(students, arrivals := Tally())) < count:
        raise Failure(f"not every student could join: {arrivals.summary}")
    parts = (take_part(*each, window, tally, sent) for each in zip(students, choices, strict=True))
    counted, *_ = await asyncio.gather(counting(), *parts)
    cpu = server.cpu()
    await asyncio.sleep(IDLE)
    idle = (server.cpu() - cpu) / IDLE
    await presenter.report(poll="show")
    await asyncio.gather(*(until(each, lambda m: m["poll"]["fixed"]) for each in students))
    split, wanted = presenter.message["poll"]["splits"][0][1], Counter(choices)
    what = f"{count} students vote within {window:g} s"
    right = split == [wanted[k] for k in (1, 2, 3)]
    rows = [
        Row(f"{what}: errors", tally.summary, target="none", met=not tally.errors),
        Row(f"{what}: 95th-percentile wait to arrive", seconds(arrivals.percentile(95))),
        Row(f"{what}: votes counted", str(sum(split)), target="each once", met=right),
        Row(f"{what}: CPU while they wait", f"{idle:.1%} of a core", "", "", "< 20%", idle < 0.2),
        late(f"{what}: a vote reaches the count", np.subtract(counted, sorted(sent)), 5),
    ]
    for name, arrived in (
        ("Reveal", lambda m: m["scene"]["banner"]["answered"]),
        ("Next", lambda m: m["scene"]["banner"]["key"] != "cliff"),
    ):
        start, following = time.perf_counter(), (until(each, arrived) for each in students)
        _, *times = await asyncio.gather(presenter.report(clicker="1"), *following)
        rows.append(late(f"{what}: {name} reaches the phones", np.subtract(times, start), 10))
    peak = server.memory(peak=True)
    await leave([presenter, *students])
    return [*rows, Row(f"{what}: peak memory", size(peak), target="< 450 MB", met=peak < 450e6)]


def late(what: str, waits: Any, target: float) -> Row:
    wait = float(np.percentile(waits, 95))
    return Row(f"{what} (95th percentile)", seconds(wait), "", "", f"≤ {target} s", wait <= target)


def run(options: Options) -> Iterator[Row]:
    raise_open_file_limit()  # for the students' ends of the connections
    for window in (WINDOW, RUSH)[: options.count(2, 1)]:
        with serve(REGVIZ, open_files=OPEN_FILES) as server:
            files = Files.record(server)
            yield from asyncio.run(lecture(server, files, options.count(300, 10), window))
