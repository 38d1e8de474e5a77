"""Hessian: one zero eigenvalue for each direction in which the objective is level."""

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature
from regviz.experiment.task import Task
from regviz.figures import look, penalty
from regviz.figures.maths import typeset
from regviz.figures.scene import Board, Chart, Control, Mark, Readout, Scene

FLOOR = 1e-18  # of the largest eigenvalue: a log axis has no place for 0


def scene(task: Task) -> Scene:
    """The eigenvalues at the optimum."""
    smooth = task.variant(l1=0.0)
    objective = smooth.objective
    values = curvature.eigenvalues(objective, smooth.solution.weights)
    top = max(float(values[-1]), 1e-30)
    zero, places = values <= curvature.ZERO * top, np.arange(1.0, len(values) + 1)
    sizes, ends = np.maximum(np.abs(values), FLOOR * top), [0.4, len(values) + 0.6]
    power = np.ceil(np.log10(top))
    band = [10 ** (power - 20), curvature.ZERO * top]
    marks = [
        Mark("area", np.repeat(ends, 2), [*band, *band[::-1]], color=look.RIVALS[0], opacity=0.1),
        Mark(
            "line",
            look.strokes(places, places),
            look.strokes(band[0], sizes),
            color="muted",
            width=1,
            opacity=0.5,
        ),
        Mark("points", places[~zero], sizes[~zero], color="ink", size=13, label="curved direction"),
        Mark(
            "points",
            places[zero],
            sizes[zero],
            color=look.RIVALS[0],
            symbol="cross",
            size=13,
            label="zero, but for rounding",
        ),
    ]
    across = look.axis(
        "eigenvalues, smallest first", ends, showgrid=False, dtick=1 + len(values) // 20
    )
    chart = Chart(
        "eigenvalues",
        "The curvature in each direction",
        f"{zero.sum()} of the Hessian's {len(values)} eigenvalues are zero.",
        look.flat(
            across,
            look.axis("size of the eigenvalue", (power - 20, power + 1), type="log", dtick=4),
        ),
        marks,
        caption="Each grid line is 10,000 times the one below. In the shaded band, only rounding "
        "is left.",
    )
    columns = objective.shape[1]
    cases = [
        (
            "no penalty, no reference",
            f"{columns}, the weights of one class",
            objective.redundant and not objective.l2,
        ),
        (
            "L2 that spares the intercepts",
            "1",
            objective.redundant and objective.l2 > 0 and not objective.penalize_intercept,
        ),
        (
            "L2 on the intercepts too",
            "0",
            objective.redundant and objective.l2 > 0 and objective.penalize_intercept,
        ),
        ("a class pinned as the reference", "0", not objective.redundant),
    ]
    board = Board(
        "zeros",
        "How many zeros to expect",
        [
            typeset(
                "The loss's Hessian, its matrix of curvatures, is the mean of "
                f"${formulas.SOFTMAX_HESSIAN}$, for each row's features $x$ and probabilities $p$."
            ),
            f"No eigenvalue is negative, so the {objective.name} is convex. A zero one is a "
            "direction in "
            "which it is level.",
        ],
        columns=["with", "zeros"],
        rows=[[f"{case}{'  ◀ now' if now else ''}", count] for case, count, now in cases],
        caption="Collinear features, or classes that can be separated, add more.",
    )
    options = [("0", "Spare intercepts"), ("1", "Penalise them")]
    switch = Control(
        "switch",
        "penalize_intercept",
        "Intercepts",
        penalty.ABOUT["penalize_intercept"],
        str(int(objective.penalize_intercept)),
        options=options,
    )
    return Scene(
        [chart, board],
        hint="Each zero eigenvalue is one. Raise the penalty, or pin a class, and count again.",
        controls=[penalty.slider(smooth), switch, penalty.reference_menu(smooth, optional=True)[0]],
        readouts=[Readout("zeros", str(zero.sum()), "Eigenvalues below 10⁻¹³ of the largest.")],
        notes=smooth.solution.notes,
    )
