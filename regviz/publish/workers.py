"""Make the files of lessons and chapters in a few processes, which end with the command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from regviz.core.checks import cause_of, plural
from regviz.lessons.checking import checked
from regviz.publish import pages
from regviz.scenario import course_folder
from regviz.scenario.course import Course


class Part(NamedTuple):
    """One lesson or chapter."""

    kind: str  # "lesson" or "chapter"
    key: str


class Job(NamedTuple):
    """What every process is told. Each reads the course for itself."""

    home: Path
    course_folder: str | None
    stops: int
    app: str | None
    parts: list[Part]  # all that is published, to which links may lead

    def course(self) -> Course:
        """The course, as its folder has it."""
        return checked(course_folder.load(self.home, self.course_folder))


class Made(NamedTuple):
    """The result for one part. If it has no files, its report says why."""

    files: dict[str, bytes]
    report: str
    warnings: list[str]


def make_all(job: Job) -> Generator[Made, None, None]:
    """The result for each of the job's parts, in order."""
    count = max(1, min(os.cpu_count() or 1, 8, len(job.parts)))
    context = multiprocessing.get_context("spawn")
    # Closing this pipe ends all the workers in one step, and so does the death of this process.
    # If Ctrl+C came between ending one and the next, the next could wait forever for a lock.
    workers_end, own_end = context.Pipe(duplex=False)
    workers = ProcessPoolExecutor(count, context, _start_worker, (workers_end,))
    try:
        yield from workers.map(partial(_make, job), job.parts)
    finally:
        own_end.close()
        workers.shutdown(cancel_futures=True)
        workers_end.close()


def _start_worker(pipe: Connection) -> None:
    def exit_when_pipe_closes() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command to handle
    threading.Thread(target=exit_when_pipe_closes, daemon=True).start()


def _make(job: Job, part: Part) -> Made:
    published = [each.key for each in job.parts if each.kind == part.kind]
    try:
        if part.kind == "chapter":
            files, made = pages.chapter_files(job.course(), part.key, published, job.app, job.stops)
        else:
            files, only = pages.lesson_files(job.course(), part.key, published, job.stops)
            made = [only]
    except Exception as error:  # noqa: BLE001 - whatever fails costs only this part
        return Made({}, cause_of(error), [])
    count, size = sum(each.count for each in made), sum(len(each.packed) for each in made)
    warnings = [warning for each in made for warning in each.warnings]
    return Made(files, f"{plural(count, 'state')}, {size / 1e6:.1f} MB", warnings)
