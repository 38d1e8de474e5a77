"""The homework notebook, in real JupyterLab: as it is handed out, with a mistake, and solved."""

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


def write_gradient_and_run_all(page, body):
    page.evaluate(
        """(body) => {
          const cells = [...jupyterapp.shell.currentWidget.model.cells];
          const cell = cells.find((each) => each.id === "gradient").sharedModel;
          cell.setSource(cell.getSource().replace(/(# Your code here)\\n.*/, `$1\\n    ${body}`));
          return jupyterapp.commands.execute("notebook:run-all-cells");
        }""",
        body,
    )


def test_the_homework_gives_feedback_and_two_cells_play_apart_with_no_network(browser, lab):
    with browser.new_context(viewport={"width": 1366, "height": 5000}) as context:
        page, asked = context.new_page(), []
        page.set_default_timeout(3000 * PATIENCE)
        page.on("request", lambda request: asked.append((request.url, request.frame.parent_frame)))
        page.goto(f"{lab}/doc/tree/own_gradient.ipynb?token=test")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status "
            "=== 'idle'"
        )
        outputs = page.locator(".jp-OutputArea-output")
        write_gradient_and_run_all(page, "")
        expect(outputs.nth(1)).to_contain_text("Your function returns nothing.")
        expect(outputs.filter(has_text="Finish task 2 first.")).to_have_count(2)
        error = "1 / (1 + np.exp(-X @ weights)) - y"
        write_gradient_and_run_all(page, f"return -X.T @ ({error}) / len(y)")
        expect(outputs.nth(1)).to_contain_text("The sign is reversed.")
        write_gradient_and_run_all(page, f"return X.T @ ({error}) / len(y)")
        expect(outputs.nth(1)).to_contain_text("The gradient is right.")
        expect(outputs.nth(2)).to_contain_text("The loss goes from 0.6931 to 0.5207.")

        first, second = (page.frame_locator("iframe[title=regviz]").nth(i) for i in (0, 1))
        stages = [cell.locator("[data-stage]") for cell in (first, second)]
        for stage in stages:
            expect(stage).to_have_attribute("data-step", "0")
        curve = first.locator("[data-panel=data] [data-mark=model]")
        before = curve.get_attribute("d")
        first.get_by_role("button", name="Play").click()
        expect(stages[0]).not_to_have_attribute("data-step", "0")
        first.get_by_role("slider", name="Step").press("End")
        expect(stages[0]).to_have_attribute("data-step", "400")
        assert curve.get_attribute("d") != before
        assert float(stages[0].get_attribute("data-loss")) == pytest.approx(0.5207, abs=1e-4)
        assert stages[1].get_attribute("data-step") == "0"
        second.get_by_role("slider", name="Step").press("End")
        expect(stages[1]).to_have_attribute("data-step", "400")
        expect(second.locator("[data-panel=surface] .contour path").first).to_be_attached()
        assert [url for url, parent in asked if parent or not url.startswith(lab)] == []
