"""Streamlit servers that the benchmark starts on loopback, and what they use."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.report import Failure

HOST = "127.0.0.1"
HERE = Path(__file__).resolve().parent
REGVIZ = HERE.parent / "app.py"
BASELINE = HERE / "baseline" / "rerun_app.py"
ECHO = HERE / "baseline" / "echo_app.py"


@dataclass(frozen=True)
class Server:
    """A running app. Its CPU and memory come from /proc, and are NaN where there is none."""

    script: Path
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def cpu(self) -> float:
        """Seconds of CPU so far, in all threads."""
        stat = Path(f"/proc/{self.pid}/stat")
        if not stat.exists():
            return float("nan")
        user, system = stat.read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def memory(self, peak: bool = False) -> float:
        """Resident bytes: now, or the most since the start."""
        status = Path(f"/proc/{self.pid}/status")
        if not status.exists():
            return float("nan")
        return 1024 * int(status.read_text().split("VmHWM:" if peak else "VmRSS:")[1].split()[0])


@contextmanager
def serve(script: Path, *flags: str, open_files: int | None = None) -> Iterator[Server]:
    """Start an app from an empty folder, so that only settings beside its script apply.

    `open_files` is the soft limit that it starts with, where the system has one.
    """
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    command = [
        *(sys.executable, "-m", "streamlit", "run", str(script)),
        *(f"--server.address={HOST}", f"--server.port={port}", "--server.headless=true"),
        *("--browser.gatherUsageStats=false", *flags),
    ]
    if open_files and os.name == "posix":
        command = ["sh", "-c", f'ulimit -Sn {open_files} && exec "$@"', "sh", *command]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            if not _comes_up(process, port):
                raise Failure(f"{script.name} did not start: {Path(log.name).read_text()[-500:]}")
            yield Server(script, port, process.pid)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _comes_up(process: subprocess.Popen[bytes], port: int) -> bool:
    for _ in range(600):
        if process.poll() is not None:
            break
        connection = HTTPConnection(HOST, port, timeout=1)
        try:
            connection.request("GET", "/_stcore/health")
            if connection.getresponse().status == 200:
                return True
        except OSError:
            pass
        finally:
            connection.close()
        time.sleep(0.1)
    return False
