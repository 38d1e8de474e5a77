"""Prepare the server's process, before regviz is imported.

That import takes seconds, in which a whole class may reconnect. It can also fail after a faulty
push, and the next push must still restart the server. So this file is outside the package.
"""

import os
import sys
import threading
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from streamlit import config

HOME = Path(__file__).resolve().parent
PACKAGE = HOME / "regviz"
OPEN_FILES = 10_240  # the most that every version of macOS allows
CHECK_SECONDS = 2


@cache
def prepare_server() -> None:
    """Once for each process. Windows has no such limit on files, and cannot replace a process."""
    if sys.platform == "win32":
        return
    raise_open_file_limit()
    # Only `streamlit run` sets the mode, so a test is never restarted. Nor is an installed wheel.
    if getattr(config, "_server_mode", None) == "starlette-managed" and PACKAGE.is_dir():
        threading.Thread(target=_restart_after_change, args=[checksums()], daemon=True).start()


def raise_open_file_limit() -> None:
    """A visitor takes four file descriptors, and the usual soft limits are 256 and 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def checksums() -> dict[str, int]:
    """Of each of the app's files. A course is not among them, since each visit reads it anew."""
    paths = [str(HOME / name) for name in ("app.py", "startup.py", ".streamlit/config.toml")]
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        paths += [f"{folder}/{name}" for name in names if not name.startswith(".")]
    found = {}
    for path in paths:
        with suppress(OSError):  # a push may have removed it
            found[path] = _checksum(path, os.stat(path).st_ctime_ns)  # noqa: PTH116 - faster
    return found


@cache
def _checksum(path: str, changed_at: int) -> int:
    """The file is read again only when `changed_at` differs."""
    return zlib.crc32(Path(path).read_bytes())


def _restart_after_change(running: dict[str, int]) -> None:
    """Community Cloud applies a push in place, so old modules would meet new pages and scripts.

    Streamlit's own watcher would reload the modules under visits and polls that the old ones made.
    """
    previous, latest = running, running
    while latest == running or latest != previous:  # unchanged, or still being written
        time.sleep(CHECK_SECONDS)
        previous, latest = latest, checksums()
    print("The files of regviz have changed, so the server restarts.", flush=True)
    # Streamlit's listening socket is inheritable, and would keep the port from the new server.
    for descriptor in (int(path.name) for path in Path("/dev/fd").iterdir()):
        with suppress(OSError):
            os.set_inheritable(descriptor, descriptor <= 2)
    os.environ["STREAMLIT_SERVER_PORT"] = str(config.get_option("server.port"))
    os.environ["STREAMLIT_SERVER_HEADLESS"] = "true"  # or it would open another browser tab
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
