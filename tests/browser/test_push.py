"""Community Cloud applies a push to the files of a running server."""

import shutil

from playwright.sync_api import expect

from tests.browser.server import ROOT, serving
from tests.browser.tab import Tab


def test_a_connected_visitor_gets_the_whole_new_version(browser, tmp_path):
    for name in ("regviz", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("app.py", "startup.py"):
        shutil.copy(ROOT / name, tmp_path)
    with serving(script=tmp_path / "app.py") as address, browser.new_context() as context:
        tab = Tab(context.new_page(), address)
        tab.open("noise?seed=7")
        # The new page needs the new module.
        with (tmp_path / "regviz/ui/tabs.py").open("a") as module:
            module.write("\nNEWS = 'A new version'\n")
        with (tmp_path / "regviz/ui/pages/noise.py").open("a") as page:
            page.write("\ntabs.st.text(tabs.NEWS)\n")
        expect(tab.page.get_by_text("A new version")).to_be_attached()
        tab.settle()
        assert tab.query["seed"] == "7"
