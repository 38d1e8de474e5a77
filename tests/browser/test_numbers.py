"""Python and the stage both write numbers, side by side on one screen. They must agree."""

import math

import numpy as np
import pytest

from regviz.figures import look
from regviz.stage import assets

CASES = [
    (0.0, 3, "0.000"),
    (-0.0, 2, "0.00"),
    (-1.23456, 3, "−1.235"),
    (0.125, 2, "0.13"),
    (-2.5, 0, "−3"),
    (0.4, 0, "0"),
    (-0.4, 0, "0"),
    (99.9996, 3, "100.000"),
    (123.456, 3, "123.46"),
    (123456.7, 3, "123457"),
    (1.25e6, 3, "1.3×10⁶"),
    (2e6, 0, "2000000"),
    (-9.96e9, 0, "−1.0×10¹⁰"),
    (0.001, 3, "0.001"),
    (0.000994, 3, "9.9×10⁻⁴"),
    (-3e-17, 4, "−3.0×10⁻¹⁷"),
    (math.inf, 1, "∞"),
    (-math.inf, 1, "−∞"),
]


@pytest.mark.parametrize(("value", "digits", "text"), CASES)
def test_python_writes_the_table(value, digits, text):
    assert look.number(value, digits) == text


def test_the_stage_writes_the_table_and_whatever_else_python_writes(tab):
    random = np.random.default_rng(0)
    values = (random.normal(size=500) * 10.0 ** random.integers(-8, 11, 500)).tolist()
    cases = CASES + [(v, i % 5, look.number(v, i % 5)) for i, v in enumerate(values)]
    written = tab.page.evaluate(
        """async ([source, cases]) => {
            const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
            const { formatNumber } = await import(url);
            return cases.map(([value, digits]) => formatNumber(value, digits));
        }""",
        [(assets.STATIC / "numbers.js").read_text("utf-8"), cases],
    )
    assert written == [text for *_, text in cases]
