"""A class drags the learning rate in one lesson: by sweeps, and by a request for each move."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator

from benchmarks.load import WINDOW, Tally, arrive, leave
from benchmarks.report import Failure, Options, Row, seconds, size, within
from benchmarks.servers import REGVIZ, serve
from benchmarks.visitor import Files, Visitor

DRAG = 10.0  # seconds
BROWSER = 0.035  # what an empty app's page takes between an answer and its next request
Tallies = dict[str, Tally]


async def by_moves(student: Visitor, tallies: Tallies) -> None:
    start, rate = time.perf_counter(), 0.3
    while (spent := time.perf_counter() - start) < DRAG:
        rate = float(f"{0.3 * 10 ** (spent / DRAG):.3g}")
        await tallies["move"].add(student.report(final=False, lr=str(rate)))
        await asyncio.sleep(BROWSER)


async def by_sweep(student: Visitor, tallies: Tallies) -> None:
    start = time.perf_counter()
    await tallies["sweep"].add(student.report(sweep="lr quick"))
    if not student.sweep["final"]:
        await student.report(sweep="lr fine")
    tallies["finest sweep"].waits.append(time.perf_counter() - start)
    if len(stops := student.sweep["values"]) < 50:
        raise Failure("the sweep has too few stops")
    await asyncio.sleep(start + DRAG - time.perf_counter())
    await tallies["scene at rest"].add(student.report(lr=str(student.random.choice(stops[65:]))))


def measure(
    count: int, drag: Callable[[Visitor, Tallies], Awaitable[None]]
) -> tuple[Tallies, float, float]:
    """The waits, then the server's CPU and the bytes for each student. No sweep is cached yet."""
    tallies: Tallies = defaultdict(Tally)
    with serve(REGVIZ) as server:
        files = Files.record(server)
        students = [
            Visitor(server, files, f"/?lesson=cliff&choice={1 + i % 3}&student={i}")
            for i in range(count)
        ]

        async def one(student: Visitor) -> None:
            await asyncio.sleep(student.random.uniform(0, WINDOW))
            await drag(student, tallies)

        async def lesson() -> tuple[float, float]:
            if len(await arrive(students, Tally())) < count:
                raise Failure("not every student could open the lesson")
            cpu, received = server.cpu(), sum(each.received for each in students)
            await asyncio.gather(*map(one, students))
            used = server.cpu() - cpu, sum(each.received for each in students) - received
            await leave(students)
            return used[0] / count, used[1] / count

        return tallies, *asyncio.run(lesson())


def run(options: Options) -> Iterator[Row]:
    count = options.count(100, 10)
    (ours, cpu, sent), (theirs, their_cpu, their_sent) = (
        measure(count, drag) for drag in (by_sweep, by_moves)
    )
    what, moves = f"{count} students drag", theirs["move"]
    for name, target in (("sweep", 0.1), ("finest sweep", None), ("scene at rest", 0.1)):
        wait = ours[name].percentile(95)
        yield within(
            f"{what}: 95th-percentile wait for the {name}", wait, moves.percentile(95), target
        )
    errors = sum(tally.errors.total() for tally in ours.values())
    yield Row(f"{what}: errors", str(errors), moves.summary, "", "none", not errors)
    yield within(f"{what}: server CPU for each", cpu, their_cpu, None, seconds)
    yield within(f"{what}: sent to each", sent, their_sent, None, size)
