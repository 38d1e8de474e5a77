"""One visitor asks for the most that a link can, and the others should hardly notice."""

import asyncio
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.report import Failure, Options, Row, seconds, size, within
from benchmarks.servers import REGVIZ, Server, serve
from benchmarks.visitor import Files, Visitor

HEAVY = "/?model=softmax&classes=6&n=10000&steps=2000"
SLOW = "/data?model=softmax&classes=6&n=10000&noise=0.1&degree=10"


async def measure(server: Server, files: Files, repeats: int) -> list[Row]:
    ordinary = Visitor(server, files, "/?model=logistic")
    await ordinary.open()
    calm = [await ordinary.click("New labels") for _ in range(5 * repeats)]
    waits, cpus, meanwhile = [], [], []
    for repeat in range(repeats):
        # Alone first, so that the CPU is all its own.
        heavy, cpu = Visitor(server, files, f"{HEAVY}&seed={repeat}"), server.cpu()
        waits.append(await heavy.open())
        cpus.append(server.cpu() - cpu)
        sent = heavy.received

        changing = asyncio.create_task(heavy.click("New labels"))
        for _ in range(200):
            await asyncio.sleep(0.05)
            meanwhile.append(await ordinary.click("New labels"))
            if changing.done():
                break
        await changing
        await heavy.close()
    await ordinary.close()

    what, cpu = "At the limits", median(cpus)
    others = f"{what}: an ordinary visitor's"
    return [
        Row(f"{what}: wait for `{HEAVY}`", f"{seconds(median(waits))}, {size(sent)}"),
        Row(f"{what}: server CPU", seconds(cpu)),
        within(f"{others} change meanwhile, against alone", median(meanwhile), median(calm), None),
        within(f"{others} slowest change, against alone", max(meanwhile), max(calm), None),
        Row(f"{what}: peak memory", size(server.memory(peak=True))),
    ]


async def abandon(server: Server) -> Row:
    """Three visitors ask for slow fits, and leave a second later."""
    visitors = [Visitor(server, Files([], []), f"{SLOW}&seed={seed}") for seed in range(3)]
    opening = [asyncio.create_task(each.open()) for each in visitors]
    await asyncio.sleep(1)
    if any(task.done() for task in opening):
        raise Failure("a slow fit ended before its visitor could leave")
    for task, visitor in zip(opening, visitors, strict=True):
        task.cancel()
        await visitor.close()
    left, cpu, ended = time.perf_counter(), server.cpu(), 0.0
    while time.perf_counter() < left + 3:
        await asyncio.sleep(0.05)
        if server.cpu() > cpu + 0.015:
            ended = time.perf_counter() - left
        cpu = server.cpu()
    what = "Three visitors leave slow fits: the server is at work for"
    return Row(what, seconds(ended), target="≤ 0.5 s", met=ended <= 0.5)


def run(options: Options) -> Iterator[Row]:
    with serve(REGVIZ) as server:
        rows = asyncio.run(measure(server, Files.record(server), options.count(5, 1)))
        rows.append(asyncio.run(abandon(server)))
    yield from rows
