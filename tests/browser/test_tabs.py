"""One stage shows every tab of a page in turn, and must keep nothing from the last."""

import pytest

from regviz.scenario import DEFAULT
from regviz.scenario.pages import PAGES


def shown(tab):
    stage = tab.page.locator("[data-stage]")
    return stage.inner_text(), stage.locator(".rv-layer *").count()


@pytest.mark.parametrize("page", ["noise", "likelihood", "redundancy"])
def test_a_tab_reached_by_clicks_matches_its_link(tab, page):
    tab.open(page)
    seen = {}
    for view in (PAGES[page][key] for key in PAGES[page] if key != DEFAULT.tab_key(page)):
        tab.view(view.title)
        seen[tab.page.url.rpartition("/")[2]] = shown(tab)
    assert len(seen) == len(PAGES[page]) - 1
    for link, clicked in seen.items():
        tab.open(link)
        assert shown(tab) == clicked, link
