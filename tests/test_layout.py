"""The package's layout is what docs/architecture.md says. import-linter checks its layers."""

import subprocess
import sys


def test_a_visit_and_a_saved_page_need_no_streamlit():
    modules = "regviz.stage.offline, regviz.visit.scenes, regviz.visit.events, regviz.visit.tables"
    code = f"import sys, {modules}; sys.exit('streamlit' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
