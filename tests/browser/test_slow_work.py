"""A fit that is slow shows its progress and gives way, and one that is too slow is refused."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.server import serving
from tests.browser.tab import Tab

# The app, where a fit at degree 10 goes on until it is stopped, and says so in a file.
ENDLESS = """
import os, time
from pathlib import Path
from regviz.core import progress
from regviz.core.solve.solvers import solve
from regviz import experiment
from regviz.experiment import budget
from regviz.ui.shell import main

def endless(problem):
    if problem.design.degree < 10:
        return solve(problem)
    try:
        while True:
            progress.report(0.3)
            time.sleep(0.01)
    finally:
        with open(os.environ["STOPS"], "a") as stops:
            stops.write("x")

if experiment.solve is solve:
    experiment.solve = endless
    budget.SWEEP_WORK = 0  # the estimates do not know that a sweep of Degree is now endless too
main(Path(__file__).parent)
"""


def test_work_gives_way_to_the_next_setting_and_ends_when_the_visitor_leaves(profile, tmp_path):
    (script := tmp_path / "endless.py").write_text(ENDLESS)
    (stops := tmp_path / "stops").touch()

    def stopped(times):
        for _ in range(600):
            if len(stops.read_text()) >= times:
                break
            watcher.wait_for_timeout(50)
        assert len(stops.read_text()) == times

    with serving(script=script, STOPS=str(stops), PYTHONPATH=".") as address:
        tab, watcher = Tab(profile.new_page(), address), profile.new_page()
        tab.open("data?source=tips")
        bar = tab.page.get_by_role("progressbar")
        tab.slider("Polynomial degree").press("End")
        expect(bar).to_have_attribute("aria-valuenow", "30")
        tab.slider("Polynomial degree").press("PageDown")
        tab.settle()
        assert (tab.query["degree"], len(tab.table("weights")), bar.count()) == ("9", 10, 0)
        stopped(1)

        tab.slider("Polynomial degree").press("End")
        expect(bar).to_be_visible()
        tab.page.close()
        stopped(2)
        watcher.close()


def test_a_fit_past_the_ceiling_offers_a_sample_and_a_lower_degree(tab):
    X = np.random.default_rng(0).normal(size=(90_000, 2)).round(2)
    table = pd.DataFrame(
        {"a": X[:, 0], "b": X[:, 1], "grade": np.resize(list("ABCDEFGHIJ"), len(X))}
    )
    tab.page.goto(f"{tab.server}/data?source=upload")
    tab.upload(table.to_csv(index=False))
    tab.settle()
    assert "fitted to 90,000" in tab.stage.inner_text()
    tab.slider("Polynomial degree").press("End")
    expect(tab.page.get_by_test_id("stAlert")).to_contain_text(
        "This fit of 90,000 data points may take"
    )
    expect(tab.page.get_by_role("button", name="Use degree")).to_be_visible()
    tab.page.wait_for_url("**degree=10*")
    tab.page.get_by_role("button", name="Fit a random").click()
    tab.settle()
    assert f"sample of {int(tab.query['sample']):,} of the 90,000" in tab.notes
    assert len(tab.table("weights")) == 660
