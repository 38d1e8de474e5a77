"""`regviz publish FOLDER`: write the lessons as static pages."""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from regviz.core.checks import InputError, listing, plural
from regviz.lessons.checking import checked
from regviz.publish import pages
from regviz.scenario import course_folder, links
from regviz.scenario.course import BUILT_IN, OWN, Course
from regviz.stage import offline
from regviz.stage.sweeps import MOST_STOPS


class MadeLesson(NamedTuple):
    """What a worker process returns."""

    files: dict[str, bytes]
    report: str
    warnings: list[str]


def main(arguments: Sequence[str], home: Path) -> int:
    """The exit status is 1 if the course has a mistake. `home` is the folder of app.py."""
    parser = argparse.ArgumentParser(
        "regviz publish", description="Write the lessons as static pages."
    )
    parser.add_argument("folder", type=Path, help="where to write them")
    parser.add_argument("--course", metavar="FOLDER", help="your tables and lessons.toml")
    about = f"a track to include, by its title or as one of {OWN}, {', '.join(BUILT_IN.tracks)}"
    parser.add_argument("--track", action="append", default=[], help=f"{about}; may be repeated")
    about = "the most positions of a slider, for a quick draft"
    parser.add_argument(
        "--stops",
        type=int,
        choices=range(2, MOST_STOPS + 1),
        default=MOST_STOPS,
        metavar="N",
        help=about,
    )
    args = parser.parse_args(arguments)
    course = checked(course_folder.load(home, args.course))
    for mistake in course.mistakes:
        print(mistake, file=sys.stderr)
    try:
        if course.unread:
            raise InputError("Correct that file, and then publish again.")
        tracks = _chosen(course, args.track)
        keys = [key for name in tracks for key in course.track(name)]
        _check_folder(args.folder, keys)
        files = _make_all(keys, partial(_make_lesson, home, args.course, args.stops))
        files |= offline.shared_files() | {pages.INDEX: pages.index(course, tracks)}
        _write(args.folder, files)
    except (InputError, OSError) as error:
        print(f"{error} Nothing was published.", file=sys.stderr)
        return 1
    size, index = sum(map(len, files.values())) / 1e6, args.folder.resolve() / pages.INDEX
    print(f"Published {plural(len(keys), 'lesson')} ({size:.0f} MB). Open {index}")
    if tables := _own_tables(course, keys):
        print(f"The rows of {listing(tables, 50)} are public to anyone who opens the pages.")
    return int(bool(course.mistakes))


def _chosen(course: Course, asked: list[str]) -> list[str]:
    names = {
        key: {key, track.title.casefold(), *([] if key in BUILT_IN.tracks else [OWN])}
        for key, track in course.tracks.items()
    }
    wanted = {name.strip().casefold() for name in asked}
    if unknown := wanted.difference(*names.values()):
        known = (
            key if key in BUILT_IN.tracks else each.title for key, each in course.tracks.items()
        )
        raise InputError(
            f"There is no track {listing(unknown)}. The tracks are {listing(known, 50)}."
        )
    return [key for key in names if names[key] & wanted or not wanted]


def _check_folder(folder: Path, keys: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in (
        folder / name for name in (pages.INDEX, *(f"{pages.stem(key)}.html" for key in keys))
    ):
        if path.exists() and not _is_ours(path):
            raise InputError(
                f"regviz did not write {path}, and that file would be lost. Use another folder."
            )


def _is_ours(path: Path) -> bool:
    return offline.SIGNATURE.encode() in path.read_bytes()[:2000]


def _make_all(keys: list[str], make: Callable[[str], MadeLesson]) -> dict[str, bytes]:
    """Each lesson is made in one of a few processes, which read the course for themselves."""
    files, count = dict[str, bytes](), min(os.cpu_count() or 1, 8, len(keys))
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as workers:
        for number, (key, made) in enumerate(zip(keys, workers.map(make, keys), strict=True), 1):
            print(f"[{number}/{len(keys)}] {key}: {made.report}", flush=True)
            for warning in made.warnings:
                print(f"Warning about the lesson [{key}]: {warning}", file=sys.stderr, flush=True)
            files |= made.files
    return files


def _make_lesson(home: Path, named: str | None, stops: int, key: str) -> MadeLesson:
    threadpool_limits(1)
    try:
        files, made = pages.lesson_files(checked(course_folder.load(home, named)), key, stops)
    except InputError as error:
        raise InputError(f"The lesson [{key}] cannot be published. {error}") from None
    report = f"{plural(made.count, 'state')}, {len(made.packed) / 1e6:.1f} MB"
    return MadeLesson(files, report, made.warnings)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """A lesson that was published here before, and is not now, goes, since it holds rows."""
    for old in folder.glob(f"*{pages.STATES}"):
        page = old.with_name(f"{old.name.removesuffix(pages.STATES)}.html")
        if old.name not in files and page.exists() and _is_ours(page):
            page.unlink()
            old.unlink()
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _own_tables(course: Course, keys: list[str]) -> list[str]:
    lessons = [course.lessons[key] for key in keys]
    queries = (
        links.split(text)[1] for each in lessons for text in (each.link, *each.buttons.values())
    )
    sources = (
        course.forms["source"].read(query["source"]) for query in queries if "source" in query
    )
    return sorted({course.sources[key] for key in sources if key not in BUILT_IN.sources})
