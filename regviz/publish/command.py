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
from regviz.lessons.chapter import read_chapter
from regviz.lessons.checking import checked
from regviz.publish import pages
from regviz.scenario import course_folder, links
from regviz.scenario.course import BUILT_IN, OWN, Course
from regviz.stage import offline
from regviz.stage.sweeps import MOST_STOPS

Part = tuple[str, str]  # "lesson" or "chapter", and its key


class Job(NamedTuple):
    """What every worker process is told."""

    home: Path
    course: str | None
    stops: int
    chapters: list[str]
    app: str | None


class Made(NamedTuple):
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
    about = "the address of your hosted app, to which each figure of a chapter then links"
    parser.add_argument("--app", metavar="ADDRESS", type=_app_address, help=about)
    args = parser.parse_args(arguments)
    course = checked(course_folder.load(home, args.course))
    for mistake in course.mistakes:
        print(mistake, file=sys.stderr)
    try:
        if course.unread:
            raise InputError("Correct that file, and then publish again.")
        tracks, chapters = _chosen(course, args.track)
        keys = [key for name in tracks for key in course.track(name)]
        names = [*(f"{pages.stem(key)}.html" for key in keys), *map(pages.chapter_file, chapters)]
        _check_folder(args.folder, names)
        job = Job(home, args.course, args.stops, chapters, args.app)
        parts = [*(("chapter", name) for name in chapters), *(("lesson", key) for key in keys)]
        files = _make_all(parts, partial(_make, job))
        files |= offline.shared_files() | {pages.INDEX: pages.index(course, tracks, chapters)}
        _write(args.folder, files)
    except (InputError, OSError) as error:
        print(f"{error} Nothing was published.", file=sys.stderr)
        return 1
    size, index = sum(map(len, files.values())) / 1e6, args.folder.resolve() / pages.INDEX
    counts = f"{plural(len(keys), 'lesson')} and {plural(len(chapters), 'chapter')}"
    print(f"Published {counts} ({size:.0f} MB). Open {index}")
    if tables := _own_tables(course, keys, chapters):
        print(f"The rows of {listing(tables, 50)} are public to anyone who opens the pages.")
    return int(bool(course.mistakes))


def _app_address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise argparse.ArgumentTypeError("it must begin with https:// or http://")
    return text.partition("?")[0].rstrip("/") + "/"


def _chosen(course: Course, asked: list[str]) -> tuple[list[str], list[str]]:
    """The tracks and the chapters. A built-in chapter goes with the track of the same name."""
    names = {
        key: {key, track.title.casefold(), *([] if key in BUILT_IN.tracks else [OWN])}
        for key, track in course.tracks.items()
    }
    wanted = {name.strip().casefold() for name in asked}
    own_chapters = [name for name in course.chapters if name not in BUILT_IN.chapters]
    if unknown := wanted.difference(*names.values(), [OWN] if own_chapters else []):
        known = (
            key if key in BUILT_IN.tracks else each.title for key, each in course.tracks.items()
        )
        raise InputError(
            f"There is no track {listing(unknown)}. The tracks are {listing(known, 50)}."
        )
    tracks = [key for key in names if names[key] & wanted or not wanted]
    chapters = [name for name in BUILT_IN.chapters if name in tracks]
    return tracks, [*(own_chapters if OWN in wanted or not wanted else []), *chapters]


def _check_folder(folder: Path, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in (folder / name for name in (pages.INDEX, *names)):
        if path.exists() and not _is_ours(path):
            raise InputError(
                f"regviz did not write {path}, and that file would be lost. Use another folder."
            )


def _is_ours(path: Path) -> bool:
    return offline.SIGNATURE.encode() in path.read_bytes()[:2000]


def _make_all(parts: list[Part], make: Callable[[Part], Made]) -> dict[str, bytes]:
    """Each is made in one of a few processes, which read the course for themselves."""
    files, count = dict[str, bytes](), min(os.cpu_count() or 1, 8, len(parts))
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as workers:
        results = zip(parts, workers.map(make, parts), strict=True)
        for number, ((kind, key), made) in enumerate(results, 1):
            name = key if kind == "lesson" else f"chapter {key}"
            print(f"[{number}/{len(parts)}] {name}: {made.report}", flush=True)
            for warning in made.warnings:
                print(f"Warning about the {kind} [{key}]: {warning}", file=sys.stderr, flush=True)
            files |= made.files
    return files


def _make(job: Job, part: Part) -> Made:
    threadpool_limits(1)
    (kind, key), course = part, checked(course_folder.load(job.home, job.course))
    try:
        if kind == "chapter":
            files, made = pages.chapter_files(course, key, job.chapters, job.app, job.stops)
        else:
            files, only = pages.lesson_files(course, key, job.stops)
            made = [only]
    except InputError as error:
        raise InputError(f"The {kind} [{key}] cannot be published. {error}") from None
    count, size = sum(each.count for each in made), sum(len(each.packed) for each in made)
    warnings = [warning for each in made for warning in each.warnings]
    return Made(files, f"{plural(count, 'state')}, {size / 1e6:.1f} MB", warnings)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """A lesson that was published here before, and is not now, goes, since it holds rows."""
    stale = set[Path]()
    for old in folder.glob(f"*{pages.STATES}"):
        page = old.with_name(f"{old.name.partition('.')[0]}.html")
        if old.name not in files and page.exists() and _is_ours(page):
            stale |= {old, *([] if page.name in files else [page])}
    for path in stale:
        path.unlink()
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _own_tables(course: Course, keys: list[str], chapters: list[str]) -> list[str]:
    in_chapters = (
        block.subject for name in chapters for block in read_chapter(course, name).blocks
    )
    lessons = [
        course.lessons[each] if isinstance(each, str) else each.lesson
        for each in (*keys, *in_chapters)
    ]
    queries = (
        links.split(text)[1] for each in lessons for text in (each.link, *each.buttons.values())
    )
    sources = (
        course.forms["source"].read(query["source"]) for query in queries if "source" in query
    )
    return sorted({course.sources[key] for key in sources if key not in BUILT_IN.sources})
