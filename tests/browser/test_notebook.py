"""The example notebook, in real JupyterLab."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.server import HOST, ROOT, free_port, running
from tests.browser.tab import PATIENCE


@pytest.fixture
def lab(tmp_path):
    shutil.copy(ROOT / "examples" / "own_gradient.ipynb", tmp_path)
    port = free_port()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *(f"--ip={HOST}", f"--port={port}", f"--ServerApp.root_dir={tmp_path}"),
        *("--IdentityProvider.token=test", "--LabApp.expose_app_in_browser=True"),
        # It would ask other hosts for news, updates and extensions.
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    homes = dict.fromkeys(
        ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"), str(tmp_path / ".home")
    )
    with running(command, port, PYTHONPATH=str(ROOT), **homes) as address:
        yield address


def test_two_cells_play_apart_with_no_network(browser, lab):
    with browser.new_context(viewport={"width": 1366, "height": 3600}) as context:
        page, asked = context.new_page(), []
        page.set_default_timeout(3000 * PATIENCE)
        page.on("request", lambda request: asked.append((request.url, request.frame.parent_frame)))
        page.goto(f"{lab}/doc/tree/own_gradient.ipynb?token=test")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status "
            "=== 'idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        outputs = page.locator(".jp-OutputArea-output")
        for place, words in ((1, "sign is reversed"), (3, "gradient is right"), (5, "converged")):
            expect(outputs.nth(place)).to_contain_text(words)

        first, second = (page.frame_locator("iframe[title=regviz]").nth(i) for i in (0, 1))
        stages = [cell.locator("[data-stage]") for cell in (first, second)]
        for stage in stages:
            expect(stage).to_have_attribute("data-step", "0")
        curve = first.locator("[data-panel=data] [data-mark=model]")
        before = curve.get_attribute("d")
        first.get_by_role("button", name="Play").click()
        expect(stages[0]).to_have_attribute("data-step", "60")
        assert curve.get_attribute("d") != before
        assert float(stages[0].get_attribute("data-loss")) > 1
        assert stages[1].get_attribute("data-step") == "0"
        second.get_by_role("slider", name="Step").press("End")
        expect(stages[1]).to_have_attribute("data-step", "400")
        expect(second.locator("[data-panel=surface] .contour path").first).to_be_attached()
        assert float(stages[1].get_attribute("data-loss")) < 0.5
        assert [url for url, parent in asked if parent or not url.startswith(lab)] == []
