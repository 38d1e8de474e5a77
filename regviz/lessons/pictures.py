"""The Lessons page's small pictures, each drawn from a real fit."""

from collections.abc import Sequence
from functools import cache
from urllib.parse import quote

import numpy as np

from regviz.core.analysis import likelihood, redundancy
from regviz.core.analysis.geometry import Viewport, span
from regviz.core.arrays import Array
from regviz.core.descent.loop import descend
from regviz.core.models import FAMILIES
from regviz.core.problem import Problem
from regviz.core.problem.simulation import simulate
from regviz.core.solve.solvers import solve

GREY, ACCENT = "#8a92a6", "#9157ea"  # they suit both themes


@cache
def chain() -> str:
    """HTML: the five steps from noise to descent."""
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
    steps = {
        "<b>Noise</b>scatters the labels": _image(
            [np.sort([x, x])], dots=np.array([x, problem.data.y])
        ),
        "<b>Likelihood</b>says which model fits": _image(
            line=np.array([slopes, heights / heights.max()])
        ),
        "<b>Loss</b>is minus its log": _image(line=bowl),
        "<b>Gradient</b>is the loss's slope": _image([bowl], tangent, here),
        "<b>Descent</b>steps downhill": _image([bowl], dots=on_bowl(run.weights[:8, 0, 1])),
    }
    items = "".join(f"<li>{image}{words}</li>" for words, image in steps.items())
    return f'<ol class="rv-chain">{items}</ol>'


@cache
def track_picture(track: str) -> str:
    """HTML: what a track is about. A course's own tracks get a fitted line."""
    if track == "descent":
        return _path_down_a_bowl()
    if track == "softmax":
        weights = FAMILIES["softmax"].usual_weights(3, 3)[[0, 1, 2, 0], 1:]
        shifted = redundancy.shift(weights, np.array([-2.0, 0.8])).T
        return _image([weights.T], shifted, shifted)
    model, degree = {"loss": ("logistic", 1), "after": ("linear", 6)}.get(track, ("linear", 1))
    problem = Problem.of(simulate(model, [0.0, 2.0], 12, 2), model, degree=degree)
    x = problem.data.X[:, 0]
    along = np.linspace(x.min(), x.max(), 60)
    curve = Viewport.of(problem, (0,), None).means(solve(problem).weights, along)[0]
    return _image(line=np.array([along, curve]), dots=np.array([x, problem.data.y]), dot_color=GREY)


def _path_down_a_bowl() -> str:
    problem = Problem.of(simulate("linear", [0.0, 0.0], 50, 1, stretch=2.5), "linear")
    best, start = solve(problem).weights, np.array([[-3.0, 0.9]])
    path = descend(problem, "gd", 0.85 * problem.objective.safe_rate, 9, start).weights[:, 0].T
    # Squared error's contours are ellipses, whose axes are the Hessian's eigenvectors.
    values, vectors = np.linalg.eigh(problem.objective.hessian(best))
    angles = np.linspace(0, 2 * np.pi, 50)
    ellipse = vectors / np.sqrt(values) @ np.array([np.cos(angles), np.sin(angles)])
    return _image([best.T + size * ellipse for size in (1.2, 2.4, 3.6)], path)


def _image(
    faint: Sequence[Array] = (),
    line: Array | None = None,
    dots: Array | None = None,
    dot_color: str = ACCENT,
) -> str:
    """An <img> of thin grey lines, a thick line and dots. Each shape is `(2, points)`."""
    styled = [*((each, GREY, 2, "L") for each in faint), (line, ACCENT, 4, "L")]
    shapes = [each for each in (*styled, (dots, dot_color, 9, "h0M")) if each[0] is not None]
    every = np.hstack([np.asarray(shape) for shape, *_ in shapes])
    paths = ""
    for shape, color, width, joint in shapes:
        xs = np.interp(np.asarray(shape)[0], span(every[0], 0.06), (0, 100))
        ys = np.interp(np.asarray(shape)[1], span(every[1], 0.07), (80, 0))
        path = joint.join(f"{x:.1f} {y:.1f}" for x, y in np.column_stack([xs, ys]))
        paths += f'<path d="M{path}h0" stroke="{color}" stroke-width="{width}"/>'
    frame = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 80" fill="none"'
    svg = f'<svg {frame} stroke-linecap="round" stroke-linejoin="round">{paths}</svg>'
    return f'<img alt="" src="data:image/svg+xml,{quote(svg)}">'
