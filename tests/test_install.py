"""Built and installed away from the checkout, regviz is the same app with the same theme."""

import os
import socket
import subprocess
import sys
import time
import tomllib
from importlib.metadata import Distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[1]
PATIENCE = 60  # seconds


def python(*args):
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def files_under(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in paths if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with regviz installed in it, from a wheel that was built from the sdist."""
    dist, target = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")
    python("-m", "build", "--no-isolation", "--outdir", dist, ROOT)
    (wheel,) = dist.glob("*.whl")
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", target, wheel)
    return target


@pytest.fixture(scope="module")
def messages(site, tmp_path_factory):
    """What the installed command, started in an empty folder, sends to its first visitor."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (command,) = site.glob("*/regviz.exe" if os.name == "nt" else "bin/regviz")
    flags = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    environment = os.environ | {"PYTHONPATH": str(site)}
    with subprocess.Popen([command, *flags], cwd=elsewhere, env=environment) as server:
        try:
            wait_for(server, port)
            return visit(port)
        finally:
            server.kill()


def wait_for(server, port):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    pytest.fail("The regviz command did not start a server on the port that it was given.")


def visit(port):
    request = BackMsg()
    request.rerun_script.SetInParent()
    received = []
    with connect(f"ws://127.0.0.1:{port}/_stcore/stream", proxy=None, max_size=None) as stream:
        stream.send(request.SerializeToString())
        while not (received and received[-1].HasField("script_finished")):
            received.append(ForwardMsg.FromString(stream.recv(timeout=PATIENCE)))
    return received


def test_every_file_of_the_package_is_installed(site):
    assert files_under(ROOT / "regviz") - files_under(site / "regviz") == set()


def test_nothing_is_installed_beside_the_package(site):
    names = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert names - {"bin", "Scripts"} == {"regviz"}


def test_dependencies_are_those_of_requirements_txt(site):
    (info,) = site.glob("*.dist-info")
    declared = {Requirement(line) for line in Distribution.at(info).requires if "extra" not in line}
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    listed = [line.partition("#")[0].strip() for line in lines]
    assert declared == {Requirement(line) for line in listed if line}


@pytest.mark.parametrize("mode", ["light", "dark"])
def test_the_command_serves_the_theme(messages, mode):
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    session = next(message.new_session for message in messages if message.HasField("new_session"))
    served = getattr(session.custom_theme, mode)
    assert served.primary_color == config["theme"][mode]["primaryColor"]
    assert served.background_color == config["theme"][mode]["backgroundColor"]
    assert not session.config.gather_usage_stats


def test_the_command_draws_the_first_page(messages):
    elements = [m.delta.new_element for m in messages if m.delta.HasField("new_element")]
    assert [e.exception.message for e in elements if e.HasField("exception")] == []
    assert elements
