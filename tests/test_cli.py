"""The two ways in: the `regviz` command and run.py."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import run
from regviz import cli

ROOT = Path(__file__).resolve().parents[1]


def test_in_a_checkout_the_command_starts_the_checkouts_app():
    assert cli.app_script() == ROOT / "app.py"


def test_the_command_leaves_its_flags_to_streamlit(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["regviz", "--server.port", "many"])
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    assert "'many' is not a valid integer" in capsys.readouterr().err


def test_importing_regviz_does_not_import_streamlit():
    code = "import sys, regviz; sys.exit('streamlit' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code], cwd=ROOT) == 0


@pytest.mark.parametrize(
    ("line", "extra", "command"),
    [
        ("", "", "streamlit run app.py"),
        ("--server.port 9000", "", "streamlit run app.py --server.port 9000"),
        ("test -k fit", "test", "pytest -n 2 --dist loadfile -k fit"),
        ("test --pdb", "test", "pytest --pdb"),
        ("bench --quick", "test", "benchmarks --quick"),
        ("pictures", "test", "docs.make_pictures"),
        ("publish site --track loss", "", "regviz.cli publish site --track loss"),
    ],
)
def test_run_passes_arguments_on(line, extra, command):
    assert run.plan(line.split()) == (extra, [[str(run.PYTHON), "-m", *command.split()]])


def test_run_names_an_unknown_task():
    with pytest.raises(SystemExit, match="no task called 'tset'"):
        run.plan(["tset"])


def test_lint_runs_every_check_and_fails_if_one_does(monkeypatch):
    statuses = [0, 1, 0, 0]
    monkeypatch.setattr(run, "install", lambda extra: None)
    monkeypatch.setattr(run, "call", lambda *command: statuses.pop(0))
    assert run.main(["lint"]) == 1
    assert statuses == []


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A copy of the project's requirements, with a stand-in for its environment."""
    for name in ("pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("python", "pip"):
        (tmp_path / name).touch()
    for name in ("ROOT", "VENV", "SCRIPTS"):
        monkeypatch.setattr(run, name, tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    return tmp_path


def test_run_installs_again_only_when_the_requirements_change(project, monkeypatch):
    installs = []
    monkeypatch.setattr(run, "call", lambda *command: installs.append(command))
    run.install("test")
    run.install("test")
    assert len(installs) == 1
    (project / "requirements.txt").write_text("numpy\n")
    run.install("test")
    assert len(installs) == 2


@pytest.mark.usefixtures("project")
def test_run_tries_a_failed_install_again(monkeypatch):
    monkeypatch.setattr(run, "call", lambda *command: 1)
    for _ in range(2):
        with pytest.raises(SystemExit, match="could not be installed"):
            run.install("")
