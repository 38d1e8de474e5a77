"""Measure regviz against baselines in the same run, and print a Markdown table."""

import argparse
import signal
import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks.report import HEADER, Failure, Options, Row, machine

# Each is a module with `run(options)`, which yields rows.
GROUPS = (
    "starting",
    "interaction",
    "python_calls",
    "grid",
    "fit",
    "softmax",
    "reading",
    "accuracy",
    "load",
    "classroom",
    "poll",
    "publishing",
    "chapters",
    "homework",
    "uploads",
    "dearest",
    "limits",
    "soak",
)


def main() -> int:
    """A missed target is only reported. The status is 1 if something could not be measured."""
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="few repeats: a check, not figures")
    parser.add_argument("--nist", type=Path, metavar="FOLDER", help="the sets for `accuracy`")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in GROUPS]:
        parser.error(f"there is no benchmark called {unknown[0]!r}; choose from {GROUPS}")
    if args.nist and not (args.nist / "certified.json").is_file():
        parser.error(f"{args.nist} has no certified.json; see benchmarks/accuracy.py")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    options, status, took = Options(args.quick, args.nist), 0, []
    print(HEADER, flush=True)
    for name in args.names or GROUPS:
        start = time.perf_counter()
        try:
            for row in import_module(f"benchmarks.{name}").run(options):
                print(row, flush=True)
        except Failure as failure:
            print(Row(f"{name} stopped: {failure}", "", met=False), flush=True)
            status = 1
        took.append(f"{name} {time.perf_counter() - start:.0f} s")
    print(f"\n{machine()}\n\nTook: {', '.join(took)}.")
    if options.quick:
        print("This was a quick run: too few repeats and visitors to judge the targets by.")
    return status


if __name__ == "__main__":
    sys.exit(main())
