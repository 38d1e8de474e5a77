"""The unit tests in tests/js, under Node.js."""

import subprocess
from pathlib import Path

import pytest

from tests.browser.programs import needed

FOLDER = Path(__file__).parents[1] / "js"


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.test.mjs")))
def test_under_node(name):
    command = [needed("node"), "--test", FOLDER / name]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
