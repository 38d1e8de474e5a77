"""Set up regviz in .venv and run it. Needs only Python 3.11 or later.

python3 run.py [streamlit flags]    start the app
python3 run.py publish FOLDER       write the lessons as static pages
python3 run.py quiz FOLDER          write homework for Moodle, Canvas and paper
python3 run.py test [pytest args]   run the tests
python3 run.py lint                 check style, types and imports
python3 run.py bench [args]         run the benchmarks
python3 run.py pictures             redraw the pictures in docs/
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - any Python may be asked to run this file
    sys.exit(f"regviz needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

import tomllib

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")


def call(*command: str | Path) -> int:
    """Run a command in the project's folder and return its exit status."""
    with subprocess.Popen(command, cwd=ROOT) as process:
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        try:
            return process.wait()
        except KeyboardInterrupt:  # the terminal has told the command too, so let it clean up
            process.wait()
            raise


def install(extra: str) -> None:
    """Make .venv and install the requirements and an extra, unless that is already done."""
    if not (PYTHON.exists() and any(SCRIPTS.glob("pip*"))):
        print("Making a Python environment in .venv", flush=True)
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    packages = project["optional-dependencies"][extra] if extra else []
    wanted = "\n".join([(ROOT / "requirements.txt").read_text("utf-8"), *packages])
    stamp = VENV / f"installed-{extra or 'app'}.txt"
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return

    print("Installing packages. The first time takes a minute or two.", flush=True)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if call(PYTHON, *pip, "-r", "requirements.txt", *packages):
        sys.exit("The packages could not be installed. See pip's message above.")
    stamp.write_text(wanted, "utf-8")


def plan(args: list[str]) -> tuple[str, list[list[str]]]:
    """Return the extra that a command line needs, and the commands that carry it out."""
    task, *rest = args or [""]
    module = [str(PYTHON), "-m"]
    if task == "test":
        # Of a repeated option pytest takes the last, so the caller's own -n or --dist wins.
        workers = [] if "--pdb" in rest else ["-n", "2", "--dist", "loadfile"]
        return "test", [[*module, "pytest", *workers, *rest]]
    if task in {"bench", "pictures"}:
        return "test", [[*module, "benchmarks" if task == "bench" else "docs.make_pictures", *rest]]
    if task in {"publish", "quiz"}:
        return "", [[*module, "regviz.cli", task, *rest]]
    if task == "lint":
        return "lint", [
            [*module, "ruff", "check"],
            [*module, "ruff", "format", "--check"],
            [*module, "mypy"],
            [str(SCRIPTS / "lint-imports")],
        ]
    if task in {"-h", "--help"}:
        print(__doc__)
        sys.exit(0)
    if task and not task.startswith("-"):
        sys.exit(f"There is no task called {task!r}.\n\n{__doc__}")
    return "", [[*module, "streamlit", "run", "app.py", *args]]


def main(args: list[str]) -> int:
    """Run all of a task's commands, and return the status of the first that failed."""
    extra, commands = plan(args)
    install(extra)
    statuses = [call(*command) for command in commands]
    return next((status for status in statuses if status), 0)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
