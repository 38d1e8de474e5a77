"""`regviz quiz FOLDER`: write marked homework for Moodle, Canvas and paper."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from regviz.core.checks import InputError, plural
from regviz.exercises import EXERCISES
from regviz.publish.folder import QUIZ_RECORD, SITE_RECORD, Folder, PartlyWrittenError
from regviz.quiz import canvas, moodle, paper
from regviz.quiz.homework import MAX_VARIANTS, USUAL_VARIANTS, Homework, advice, random_seed

ANSWERS = "answers.html"
WRITERS = {
    "moodle.xml": moodle.write,
    "canvas.zip": canvas.write,
    "questions.html": paper.write_questions,
    ANSWERS: paper.write_answers,
}


def main(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    args = _parser().parse_args(arguments)
    named = [k for k, each in EXERCISES.items() if k in args.exercise or each.chapter in args.track]
    keys, seed = named or list(EXERCISES), random_seed() if args.seed is None else args.seed
    try:
        report = _write(args.folder, Homework.draw(keys, args.variants, seed))
    except PartlyWrittenError as error:
        print(error, file=sys.stderr)
        return 1
    except (InputError, OSError, KeyboardInterrupt) as error:
        cause = str(error).rstrip(".") or "The command was stopped"
        print(f"{cause}. Nothing was written.", file=sys.stderr)
        return 1
    counts = f"{plural(args.variants, 'variant')} of {plural(len(keys), 'exercise')}"
    print(f"Wrote {counts} to {args.folder.resolve()}")
    print(f"The seed is {seed}. Keep it secret. With --seed {seed}, you get these questions again.")
    print("Give students only questions.html. The other files hold the answers.")
    for sentence in (*report, *advice(args.variants, seed)):
        print(sentence)
    return 0


def _write(path: Path, homework: Homework) -> list[str]:
    if any((each / SITE_RECORD).exists() for each in (path, *path.resolve().parents)):
        raise InputError(
            f"{path} is part of a published site, so the answers would be public. Choose another "
            "folder."
        )
    earlier = (path / ANSWERS).read_text("utf-8", "replace") if (path / ANSWERS).is_file() else ""
    files = {name: write(homework) for name, write in WRITERS.items()}
    report = Folder(path, QUIZ_RECORD).write(files)
    if (found := re.search(rf"{paper.SEED} (-?\d+)", earlier)) and int(found[1]) != homework.seed:
        report.append(f"This replaced earlier homework, whose seed was {found[1]}.")
    return report


def _parser() -> argparse.ArgumentParser:
    about = "Write marked homework for Moodle, Canvas and paper."
    parser = argparse.ArgumentParser("regviz quiz", description=about)
    parser.add_argument("folder", type=Path, help="where to write the files")
    about = f"of each exercise, from 1 to {MAX_VARIANTS} (default: {USUAL_VARIANTS})"
    parser.add_argument("--variants", type=int, default=USUAL_VARIANTS, metavar="N", help=about)
    parser.add_argument("--seed", type=int, help="a whole number (default: a random one)")
    chapters = list(dict.fromkeys(each.chapter for each in EXERCISES.values()))
    for flag, choices, about in (
        ("--track", chapters, "the exercises of this chapter; may be repeated"),
        ("--exercise", list(EXERCISES), f"one of {', '.join(EXERCISES)}; may be repeated"),
    ):
        metavar = "KEY" if flag == "--exercise" else None
        parser.add_argument(
            flag, action="append", default=[], choices=choices, metavar=metavar, help=about
        )
    return parser
