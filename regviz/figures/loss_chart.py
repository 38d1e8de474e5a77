"""Loss by step: the run, the runs kept for a race, and held-out rows."""

import numpy as np

from regviz.core.arrays import Array
from regviz.experiment.runs import Runs
from regviz.figures import look, maths, race
from regviz.figures.controls import control
from regviz.figures.scene import Chart, Live

SMALLEST_GAP = 1e-12  # of the first loss


def loss_chart(runs: Runs, test_losses: Array | None) -> Chart:
    """The losses themselves or, on a log scale, how far each still is above the optimum's."""
    experiment = runs.experiment
    losses, best, found = runs.run.losses, experiment.solution.value, experiment.has_optimum
    gap = experiment.display.gap and found
    name, formula = experiment.objective.name, experiment.family.loss_formula
    curves = [(kept.run.losses, kept.letter, kept.style) for kept in race.kept_runs(runs)]
    if test_losses is not None and not gap:
        curves.append((test_losses, "test", {"color": "muted", "label": "test loss"}))
    label = "" if test_losses is None else f"training {name}"
    if runs.kept:
        label = f"this run: {race.describe(runs.settings, runs.run)}"
    curves.append((losses, "", {"color": "accent", "label": label}))
    last, size = max(1, *(len(values) - 1 for values, *_ in curves)), max(losses[0], best, 1e-200)

    marks = []
    if found and not gap:
        marks = [
            look.line([0, last], [best, best], color="muted", width=1.5),
            look.star(last, best, label=f"minimum, {look.number(best, 4)}"),
        ]
    for values, letter, style in curves:
        place = np.array(
            [
                np.arange(len(values), dtype=float),
                np.maximum(values - best, SMALLEST_GAP * size) if gap else values,
            ]
        )
        marks += [
            look.shape("line", place.T, color=style["color"], opacity=0.25, ahead=True),
            *look.lettered(place, letter, **style),
        ]
    top = look.round_up(1.02 * min(max(values.max() for values, *_ in curves), 8 * size))
    up = look.axis(name, (-0.04 * top, top))
    if gap:
        up = look.axis(
            f"{name} − minimum", np.log10(top) + np.array([-12.5, 1]), type="log", dtick=3
        )
    symbols = "$z = w·x$ is its score and $y$ is its label"
    if experiment.objective.shape[0] > 1:
        symbols = "$zₖ$ is the score of class $k$, and $yₖ$ is 1 for the correct class and else 0"
    switch = control(experiment, "gap", options=[("0", name.title()), ("1", "Log scale")])
    return Chart(
        "loss",
        f"{name.title()} curve",
        [
            f"The {name} at each step, from {look.number(losses[0])} at the start to "
            f"{look.number(losses[-1])} at the end. It is now ",
            Live(losses),
            ".",
        ],
        look.flat(look.axis("step", (-0.02 * last, 1.03 * last)), up),
        marks,
        caption=maths.typeset(
            f"The loss of one data point is ${formula}$, where {symbols}. {maths.meanings(formula)}"
        ),
        controls=[switch] if found else [],
    )
