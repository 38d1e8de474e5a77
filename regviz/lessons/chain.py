"""The chain from noise to descent, as five small pictures of one real fit."""

from functools import cache
from urllib.parse import quote

import numpy as np

from regviz.core.analysis import likelihood
from regviz.core.analysis.geometry import span
from regviz.core.arrays import Array
from regviz.core.descent.loop import descend
from regviz.core.problem import Problem
from regviz.core.problem.simulation import simulate

GREY, ACCENT = "#8a92a6", "#9157ea"  # they suit both themes


@cache
def chain() -> str:
    """HTML: a list of the links of the chain."""
    problem = Problem.of(simulate("linear", [0.0, 1.0], 14, 3, noise=0.5), "linear")
    objective, run = problem.objective, descend(problem, "gd", 0.25, 60, np.array([[0.0, -0.2]]))
    best, first = run.weights[-1, 0], run.weights[0, 0, 1]
    slopes = np.linspace(first - 0.1, 2 * best[1] - first + 0.1, 60)

    def weights(at: Array) -> Array:
        return np.stack([np.full_like(at, best[0]), at], axis=-1)[:, None]

    def on_bowl(at: Array) -> Array:
        return np.array([at, objective.loss(weights(at))])

    x, bowl, here = problem.data.X[:, 0], on_bowl(slopes), on_bowl(np.array([first + 0.4]))
    rise = objective.gradient(weights(here[0])[0])[0, 1]
    tangent = here + np.outer([1, rise], [-0.4, 0.5])
    heights = np.exp(likelihood.log_likelihood(objective, weights(slopes)))
    links = [
        (
            "Noise",
            "scatters the labels",
            np.sort([x, x]),
            None,
            np.array([x, objective.targets[0]]),
        ),
        (
            "Likelihood",
            "says which model fits",
            None,
            np.array([slopes, heights / heights.max()]),
            None,
        ),
        ("Loss", "is minus its log", None, bowl, None),
        ("Gradient", "is the loss's slope", bowl, tangent, here),
        ("Descent", "steps downhill", bowl, None, on_bowl(run.weights[:8, 0, 1])),
    ]
    items = (
        f'<li><img alt="" src="{_picture(*shapes)}"><b>{name}</b>{words}</li>'
        for name, words, *shapes in links
    )
    return f'<ol class="rv-chain">{"".join(items)}</ol>'


def _picture(faint: Array | None, line: Array | None, dots: Array | None) -> str:
    """Each shape is `(2, points)`."""
    every = np.hstack([shape for shape in (faint, line, dots) if shape is not None])
    (left, right), (low, high) = span(every[0], 0.04), span(every[1], 0.06)
    paths = ""
    for shape, color, width, joint in (
        (faint, GREY, 2, "L"),
        (line, ACCENT, 4, "L"),
        (dots, ACCENT, 9, "h0M"),
    ):
        if shape is not None:
            xs, ys = (
                np.interp(shape[0], (left, right), (0, 100)),
                np.interp(shape[1], (low, high), (80, 0)),
            )
            path = joint.join(f"{x:.1f} {y:.1f}" for x, y in zip(xs, ys, strict=True))
            paths += f'<path d="M{path}h0" stroke="{color}" stroke-width="{width}"/>'
    frame = (
        'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 80" fill="none" stroke-linecap="round"'
    )
    return f"data:image/svg+xml,{quote(f'<svg {frame}>{paths}</svg>')}"
