"""Redraw docs/pictures from the real app in Chromium: `python3 run.py pictures`."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.browser import chromium
from regviz.lessons.examples import EXAMPLES
from tests.browser.server import serving
from tests.browser.tab import Tab

FOLDER = Path(__file__).parent / "pictures"
SCREEN = {"width": 1440, "height": 900}
BOUNDARY = EXAMPLES["boundary"].link.removesuffix("&play=1")
Frame = tuple[Image.Image, int]  # a picture, and the milliseconds for which it shows


def screenshot(tab: Tab) -> Image.Image:
    return Image.open(BytesIO(tab.page.screenshot())).convert("RGB")


def descent(tab: Tab, link: str, count: int) -> Iterator[Frame]:
    tab.open(f"{link}&step=100")
    yield screenshot(tab), 900
    for step in np.unique(np.geomspace(1, 100, count).round().astype(int)):
        tab.slider("Step").fill(str(step))
        tab.slider("Step").blur()  # or the picture would show its focus ring
        tab.settle()
        yield screenshot(tab), 1200 if step == 100 else 130


def shift(tab: Tab) -> Iterator[Frame]:
    tab.open("redundancy")
    yield screenshot(tab), 700
    start = tab.spot(tab.slider("Shift ψ"))
    with tab.holding(start) as move:
        for turn in np.linspace(0, 2 * np.pi, 20)[1:]:
            move(*start + 40 * np.array([np.sin(turn), 0.6 * (np.cos(turn) - 1)]))
            tab.settle()
            yield screenshot(tab), 130


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with serving() as address, chromium() as browser:
        tab = Tab(browser.new_page(viewport=SCREEN), address)
        (first, *others), durations = zip(
            *descent(tab, BOUNDARY, 24),
            *descent(tab, "?source=digits&l2=0.01", 14),
            *shift(tab),
            strict=True,
        )
        first.save(
            FOLDER / "tour.webp",
            save_all=True,
            append_images=others,
            duration=durations,
            quality=80,
            minimize_size=True,
        )
        size = {"width": 390, "height": 844}
        phone = Tab(browser.new_page(viewport=size, has_touch=True, is_mobile=True), address)
        phone.open(f"{BOUNDARY}&step=12")
        screenshot(phone).quantize(128).save(FOLDER / "phone.png", optimize=True)
        tab.open("?lesson=shift&present=1&psi=0,1,0.5&reveal=1")
        screenshot(tab).quantize(128).save(FOLDER / "lesson.png", optimize=True)


if __name__ == "__main__":
    main()
