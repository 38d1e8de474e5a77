"""The limit on open files, and which changes restart the server. See also browser/test_push.py."""

import subprocess
import sys
from pathlib import Path

import pytest

import startup


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_a_server_that_starts_with_256_files_can_open_as_many_as_the_system_allows():
    code = (
        "import os, resource, startup; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1500));"
        "startup.prepare_server(); [os.dup(1) for _ in range(1400)]"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(startup.__file__).parent, check=True)


def test_only_new_content_in_the_apps_own_files_is_a_change(tmp_path, monkeypatch):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    monkeypatch.setattr(startup, "HOME", tmp_path)
    monkeypatch.setattr(startup, "PACKAGE", tmp_path / "regviz")
    write("regviz/api.py", "old")
    before = startup.checksums()
    for name in ("regviz/api.py", "regviz/.DS_Store", "regviz/__pycache__/a.pyc", "course/a.csv"):
        write(name, "old")
    assert startup.checksums() == before
    write("regviz/stage.js", "new")
    assert startup.checksums() != before
