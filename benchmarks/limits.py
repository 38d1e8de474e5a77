"""One visitor asks for the most that a link can, and the others should hardly notice."""

import asyncio
from collections.abc import Iterator
from statistics import median

from benchmarks.report import Options, Row, seconds, size, within
from benchmarks.servers import REGVIZ, Server, serve
from benchmarks.visitor import Files, Visitor

HEAVY = "/?model=softmax&classes=6&n=10000&steps=2000"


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
        Row(f"{what}: server CPU", seconds(cpu), target="≤ 2 s", met=cpu <= 2),
        within(f"{others} change meanwhile, against alone", median(meanwhile), median(calm), None),
        within(f"{others} slowest change, against alone", max(meanwhile), max(calm), None),
        Row(f"{what}: peak memory", size(server.memory(peak=True))),
    ]


def run(options: Options) -> Iterator[Row]:
    with serve(REGVIZ) as server:
        rows = asyncio.run(measure(server, Files.record(server), options.count(5, 1)))
    yield from rows
