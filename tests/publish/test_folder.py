"""Publishing into a folder that already holds something."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from regviz.core.checks import InputError
from regviz.publish import command, pages, workers
from regviz.publish.folder import SITE_RECORD, Folder, PartlyWrittenError
from regviz.stage import offline
from tests.opening import open_link

ROOT = Path(__file__).parents[2]
COURSE = ROOT / "tests/released/course_1cbd492"


def contents(path):
    return {each.name: each.read_bytes() for each in path.iterdir() if each.name != "record"}


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path / "site", "record")
    folder.write({"a": b"old\n", "b": b"old\n", "c": b"old\n"})
    return folder


def test_only_unedited_files_are_removed_and_all_are_listed(folder):
    (folder.path / "a").write_bytes(b"old\r\n")  # as Git on Windows leaves it
    (folder.path / "b").write_bytes(b"edited")
    (folder.path / "saved").write_bytes(b"old\n")
    removed, kept = folder.write({"a": b"new"})
    assert (removed[-3:], kept[-3:]) == (": c", ": b")
    assert contents(folder.path) == {"a": b"new", "b": b"edited", "saved": b"old\n"}


@pytest.mark.parametrize("name", ["b", "saved"])
def test_an_edited_or_saved_file_is_not_overwritten(folder, name):
    (folder.path / name).write_bytes(b"mine")
    before = contents(folder.path)
    with pytest.raises(InputError, match=f"edited or saved {name} in"):
        folder.write({"a": b"new", name: b"new"})
    assert contents(folder.path) == before


def test_a_record_cannot_name_a_file_outside_the_folder(folder):
    (outside := folder.path.parent / "c").write_bytes(b"old\n")
    record = folder.path / "record"
    record.write_text(record.read_text().replace("  c", "  ../c"))
    folder.write({"a": b"new"})
    assert outside.exists()


def test_a_move_that_stops_halfway_says_so_and_the_next_run_recovers(folder, monkeypatch):
    def replace(source, target):
        if target.name == "b":
            raise PermissionError("b is open")
        os.replace(source, target)  # noqa: PTH105 - Path.replace is this function

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(PartlyWrittenError, match="Only some"):
        folder.write({"a": b"new", "b": b"new"})
    monkeypatch.undo()
    folder.write({"a": b"newer", "b": b"newer"})
    assert contents(folder.path) == {"a": b"newer", "b": b"newer"}


@pytest.fixture
def in_process(monkeypatch):
    """Starting processes takes seconds."""
    monkeypatch.setattr(
        command, "make_all", lambda job: (workers._make(job, part) for part in job.parts)
    )


def publish(site, *flags):
    return command.main([str(site), "--stops=2", *flags], ROOT)


def test_a_site_of_the_last_release_is_backed_up_and_replaced(tmp_path, in_process, capsys):
    page = f'{offline.SIGNATURE}<script src="regviz-stage.js"></script>Edited'.encode()
    old = dict.fromkeys(("index.html", "gone.html"), page)
    old |= dict.fromkeys(("gone.states.js", *offline.SHARED), b"old")
    mine = {"saved.html": pages.saved("", open_link("?steps=1")), ".nojekyll": b"\n"}
    (site := tmp_path / "site").mkdir()
    for name, content in (old | mine).items():
        (site / name).write_bytes(content)
    assert publish(site, f"--course={COURSE}", "--track=course") == 0
    assert "no longer needed: gone.html, gone.states.js" in capsys.readouterr().out
    assert contents(*tmp_path.glob("site-backup-*")) == old
    now = contents(site)
    assert (now["saved.html"], now[".nojekyll"]) == (mine["saved.html"], b"")
    assert b"hours.html" in now["index.html"]


def test_a_lesson_that_fails_is_left_out_and_no_page_links_to_it(
    tmp_path, in_process, monkeypatch, capsys
):
    def states(explorer, *rest, works=pages.states):
        return {}["key"] if explorer.lesson.title == broken.title else works(explorer, *rest)

    broken = open_link("").course.lessons["complexity"]
    monkeypatch.setattr(pages, "states", states)
    assert publish(tmp_path, "--track=after") == 1
    assert "The lesson [complexity] is left out" in capsys.readouterr().err
    written = contents(tmp_path)
    assert {"overfitting.html", "threshold.html"} <= written.keys()
    assert not any(b"complexity.html" in content for content in written.values())


def start(site, *flags, **options):
    arguments = [sys.executable, "-m", "regviz.cli", "publish", site, *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(arguments, cwd=ROOT, text=True, **pipes, **options)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits")
def test_a_full_disk_leaves_the_old_site_whole(tmp_path):
    import resource

    Folder(tmp_path, SITE_RECORD).write({"index.html": b"old", "gone.html": b"old"})
    before = contents(tmp_path)
    flags = f"--course={COURSE}", "--track=course", "--stops=2"
    limit = resource.RLIMIT_FSIZE, (300_000, 300_000)
    with start(tmp_path, *flags, preexec_fn=lambda: resource.setrlimit(*limit)) as process:
        assert "File too large. Nothing was published" in process.communicate()[0]
    assert (process.returncode, contents(tmp_path)) == (1, before)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_stopping_the_command_stops_its_workers(tmp_path, name):
    # The course's lesson comes first and is quick, so much work remains when the signal arrives.
    with start(tmp_path, f"--course={COURSE}", "--track=course", "--track=after") as process:
        try:
            assert process.stdout.readline().startswith("[1/4]")
            process.send_signal(getattr(signal, name))
            printed = process.communicate(timeout=60)[0]  # any living worker keeps the pipe open
        finally:
            process.kill()  # or a command that hangs would hang the tests
    assert "Traceback" not in printed
    assert contents(tmp_path) == {}
