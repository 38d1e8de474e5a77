"""Run the app on a free port of this machine."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOST = "127.0.0.1"


def free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*flags, port=0, script="app.py", **environment):
    """Yield the app's address. `flags` go to `streamlit run`."""
    port = port or free_port()
    flags = [f"--server.address={HOST}", f"--server.port={port}", "--server.headless=true", *flags]
    with running(
        [sys.executable, "-m", "streamlit", "run", str(script), *flags], port, **environment
    ) as address:
        yield address


@contextmanager
def running(command, port, **environment):
    """Yield the address of any server, once it listens on this port."""
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            command, cwd=ROOT, stdout=log, stderr=log, env=os.environ | environment
        ) as app,
    ):
        try:
            deadline = time.monotonic() + 90
            while not _listening(port):
                if app.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The server did not start:\n{log.read()}")
                time.sleep(0.1)
            yield f"http://{HOST}:{port}"
        finally:
            app.terminate()
            try:
                app.wait(10)
            except subprocess.TimeoutExpired:
                app.kill()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
