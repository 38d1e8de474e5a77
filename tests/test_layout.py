"""The package's layout is what docs/architecture.md says. import-linter checks its layers."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import regviz

PACKAGE = Path(regviz.__file__).parent


def test_no_two_modules_share_a_name():
    # The pages are scripts, which nothing imports. Each is named for its address.
    names = Counter(path.stem for path in PACKAGE.rglob("*.py") if path.parent.name != "pages")
    assert [name for name, count in names.items() if count > 1] == ["__init__"]


def test_a_page_can_be_saved_without_streamlit():
    code = "import sys, regviz.stage.offline; sys.exit('streamlit' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
