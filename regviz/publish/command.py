"""`regviz publish FOLDER`: write the lessons as static pages."""

import argparse
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path

from regviz.core.checks import InputError, listing, plural
from regviz.lessons.chapter import read_chapter
from regviz.publish import pages
from regviz.publish.folder import QUIZ_RECORD, SITE_RECORD, Folder, PartlyWrittenError
from regviz.publish.workers import Job, Part, make_all
from regviz.scenario import links
from regviz.scenario.course import BUILT_IN, OWN, Course
from regviz.stage import offline
from regviz.stage.sweeps import MOST_STOPS

NO_JEKYLL = ".nojekyll"  # without it, GitHub Pages drops files whose names begin with ~ or _


def main(arguments: Sequence[str], home: Path) -> int:
    """The exit status is 1 if the course has a mistake. `home` is the folder of app.py."""
    args = _parser().parse_args(arguments)
    try:
        return _publish(Job(home, args.course, args.stops, args.app, []), args.track, args.folder)
    except PartlyWrittenError as error:
        print(error, file=sys.stderr)
    except (InputError, OSError, BrokenExecutor, KeyboardInterrupt) as error:
        cause = str(error).rstrip(".") or "The command was stopped"
        print(f"{cause}. Nothing was published, and the folder is as it was.", file=sys.stderr)
    return 1


def _parser() -> argparse.ArgumentParser:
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
    return parser


def _publish(job: Job, asked_tracks: list[str], path: Path) -> int:
    course = job.course()
    for mistake in course.mistakes:
        print(mistake, file=sys.stderr)
    if course.unread:
        raise InputError("Correct that file, and then publish again.")
    tracks, chapters = _chosen(course, asked_tracks)
    keys = [key for name in tracks for key in course.track(name)]
    names = [*(f"{pages.stem(key)}.html" for key in keys), *pages.pages_of(chapters)]
    if shared := {name for name in names if names.count(name) > 1}:
        raise InputError(f"A lesson and a chapter would both be {listing(shared)}. Rename one.")
    if record := next(path.rglob(QUIZ_RECORD), None):
        raise InputError(
            f"The answers in {record.parent} would be public. Move that homework away."
        )
    folder = Folder(path, SITE_RECORD, [] if (path / SITE_RECORD).exists() else _earlier_site(path))
    folder.check([pages.INDEX, *names])  # before the long wait

    wanted = [*(Part("chapter", name) for name in chapters), *(Part("lesson", key) for key in keys)]
    files, parts = _files_of(job._replace(parts=wanted))
    for key in (key for key in keys if Part("lesson", key) not in parts):
        course = course.without(key)
    keys = [key for key in keys if key in course.lessons]
    chapters = [name for name in chapters if Part("chapter", name) in parts]
    tracks = [name for name in tracks if name in course.tracks]
    files |= offline.shared_files() | {pages.INDEX: pages.index(course, tracks, chapters)}
    files[NO_JEKYLL] = b""
    for sentence in folder.write(files):
        print(sentence)

    size, index = sum(map(len, files.values())) / 1e6, path.resolve() / pages.INDEX
    counts = f"{plural(len(keys), 'lesson')} and {plural(len(chapters), 'chapter')}"
    print(f"Published {counts} ({size:.0f} MB). Open {index}")
    if tables := _own_tables(job.course(), keys, chapters):
        print(f"The rows of {listing(tables, 50)} are public to anyone who opens the pages.")
    return int(bool(course.mistakes) or parts != wanted)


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


def _earlier_site(folder: Path) -> list[str]:
    """The files of a site that has no record, as release 1 of published folders has none."""
    stage = f'<script src="{offline.SHARED[1]}">'.encode()  # a saved page holds its own script
    found = (path for path in folder.glob("*.html") if path.is_file())
    stems = [
        path.stem
        for path in found
        if offline.SIGNATURE.encode() in (content := path.read_bytes()) and stage in content
        if path.name == pages.INDEX or (folder / f"{path.stem}{pages.STATES}").exists()
    ]
    names = [name + ending for name in stems for ending in (".html", pages.STATES)]
    return [name for name in (*names, *offline.SHARED) if stems and (folder / name).is_file()]


def _files_of(job: Job) -> tuple[dict[str, bytes], list[Part]]:
    """The files, and the parts that they hold. No page links to a part that failed."""
    files, working = dict[str, bytes](), list[Part]()
    with closing(make_all(job)) as results:
        for number, (part, made) in enumerate(zip(job.parts, results, strict=True), 1):
            name = f"{part.kind} [{part.key}]"
            if not made.files:
                print(f"The {name} is left out. {made.report}", file=sys.stderr, flush=True)
                continue
            print(f"[{number}/{len(job.parts)}] {name}: {made.report}", flush=True)
            for warning in made.warnings:
                print(f"Warning about the {name}: {warning}", file=sys.stderr, flush=True)
            files |= made.files
            working.append(part)
    if working == job.parts:
        return files, working
    print("The other pages are now made again, without links to what is left out.", flush=True)
    return _files_of(job._replace(parts=working))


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
