"""Loss by step: the run, the runs kept for a race, and held-out rows."""

import numpy as np

from regviz.core.arrays import Array
from regviz.experiment.runs import Runs
from regviz.figures import look, race
from regviz.figures.scene import Chart, Control, Mark

SMALLEST_GAP = 1e-12  # of the first loss


def loss_chart(runs: Runs, test_losses: Array | None) -> Chart:
    """The losses themselves or, on a log scale, how far each still is above the optimum's."""
    task = runs.task
    losses, best, found = runs.run.losses, task.solution.value, task.has_optimum
    gap = task.scenario.view.gap and found
    curves = [(rival.run.losses, rival.style) for rival in race.rivals(runs)]
    if test_losses is not None and not gap:
        curves.append((test_losses, {"color": "ink", "symbol": "hexagon", "label": "test loss"}))
    curves.append(
        (losses, {"color": "accent", "label": "loss" if test_losses is None else "training loss"})
    )
    last, size = max(1, *(len(values) - 1 for values, _ in curves)), max(losses[0], best, 1e-200)

    marks = []
    if found and not gap:
        marks = [
            Mark("line", [0, last], [best, best], color="muted", width=1.5),
            look.star(last, best, label=f"optimum's loss, {look.number(best, 4)}"),
        ]
    for values, style in curves:
        place = np.array(
            [
                np.arange(len(values), dtype=float),
                np.maximum(values - best, SMALLEST_GAP * size) if gap else values,
            ]
        )
        marks += [
            look.shape("line", place.T, color=style["color"], opacity=0.25),
            *look.travelled(place, **style),
        ]
    top = look.round_up(1.02 * min(max(values.max() for values, _ in curves), 8 * size))
    up = look.axis("loss", (-0.04 * top, top))
    if gap:
        up = look.axis(
            "loss − optimum's", np.log10(top) + np.array([-12.5, 1]), type="log", dtick=3
        )
    about = "On a log scale, the distance above the optimum's loss shows how fast a run closes in."
    switch = Control(
        "switch", "gap", "Scale", about, str(int(gap)), options=[("0", "Loss"), ("1", "Log gap")]
    )
    return Chart(
        "loss",
        "Loss by step",
        f"The loss runs from {look.number(losses[0])} to {look.number(losses[-1])}.",
        look.flat(look.axis("step", (-0.02 * last, 1.03 * last)), up),
        marks,
        controls=[switch] if found else [],
        short=True,
    )
