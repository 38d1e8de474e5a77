"""Run the app on a free port of this machine."""

import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOST = "127.0.0.1"


@contextmanager
def serving(*flags, port=0):
    """Yield the app's address. `flags` go to `streamlit run`."""
    if not port:
        with socket.socket() as probe:
            probe.bind((HOST, 0))
            port = probe.getsockname()[1]
    flags = [f"--server.address={HOST}", f"--server.port={port}", "--server.headless=true", *flags]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", *flags]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log) as app,
    ):
        try:
            deadline = time.monotonic() + 90
            while not _listening(port):
                if app.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The app did not start:\n{log.read()}")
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
