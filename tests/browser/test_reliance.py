"""What regviz relies on in Streamlit and Plotly that they do not promise."""

import gzip
import re
from pathlib import Path

import pytest
import streamlit

from regviz.stage import assets
from regviz.ui import host
from tests.browser.tab import as_number


def test_streamlit_still_has_every_element_that_the_styles_reach_for(tab, phone):
    styles = host.STYLES.read_text("utf-8")
    hooks = set(re.findall(r'\[data-testid="\w+"\]|\.st[A-Z]\w+|\.st-key-\w+', styles))
    hooks |= {f"[{name}]" for name in re.findall(r"\[(data-test-[\w-]+)", styles)}
    assert len(hooks) > 5
    # These show only in a slow run, a break, a host's frame, an upload or while typing.
    rare = {"stProgress", "stStatusWidget", "stConnectionStatus", "stToolbarAction", "stFileChip"}
    rare.add("stForm")
    rare.add("InputInstructions")
    hooks = {hook for hook in hooks if not any(name in hook for name in rare)}
    for link, ready in (
        ("likelihood?tab=entropy", "[class*=st-key-set_tab] button p"),
        ("?present=1", ".st-key-exit"),
        ("?poll=BCDFG", ".st-key-poll_notice"),
        ("lessons", ".rv-card a"),
    ):
        tab.page.goto(f"{tab.server}/{link}")
        tab.page.locator(ready).first.wait_for()
        tab.page.locator("[data-test-script-state=notRunning]").wait_for()
        hooks = {hook for hook in hooks if not tab.page.locator(hook).count()}
    phone.open()
    assert {hook for hook in hooks if not phone.page.locator(hook).count()} == set()
    scripts = (Path(streamlit.__file__).parent / "static").rglob("*.js")
    texts = [script.read_bytes() for script in scripts]
    assert all(any(name.encode() in text for text in texts) for name in rare)


def test_a_declared_component_still_serves_the_stages_files_as_they_are(tab):
    tab.open()
    (address,) = {url for url in tab.requests if url.endswith("stage.js.gz")}
    assert gzip.decompress(tab.page.request.get(address).body()).decode() == assets.stage_js()


def test_plotlys_private_fields_still_say_where_it_drew_the_axes(tab):
    tab.open()
    for panel in ("data", "surface"):  # Plotly narrows the second, to keep its scales equal
        layer = tab.panel(panel).locator(".rv-layer").bounding_box()
        (left, right), ticks = tab.layout(panel, "xaxis.range"), tab.panel(panel).locator(".xtick")
        assert ticks.count() > 2
        for tick in ticks.all():
            box, share = (
                tick.bounding_box(),
                (as_number(tick.text_content()) - left) / (right - left),
            )
            assert box["x"] + box["width"] / 2 == pytest.approx(
                layer["x"] + share * layer["width"], abs=1.5
            )


def test_no_other_script_touches_plotlys_private_fields():
    scripts = assets.STATIC.glob("*.js")
    using = [
        path.name for path in scripts if re.search(r"\b_(?!blank)[a-z]", path.read_text("utf-8"))
    ]
    assert using == ["private.js"]
