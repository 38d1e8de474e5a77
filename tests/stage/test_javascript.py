"""The unit tests in tests/js, under Node.js."""

import subprocess
from pathlib import Path

import pytest

from regviz.stage import assets
from tests.browser.programs import needed

FOLDER = Path(__file__).parents[1] / "js"


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.test.mjs")))
def test_under_node(name):
    command = [needed("node"), "--test", FOLDER / name]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


def test_no_two_modules_of_the_stage_share_a_name(tmp_path):
    (bundle := tmp_path / "stage.mjs").write_text(assets.stage_js(), "utf-8")
    command = [needed("node"), "--check", bundle]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
