"""This step in numbers: the update rule, and the rows that pull hardest."""

import numpy as np

from regviz.core.analysis.metrics import Pulls
from regviz.core.models.family import Family
from regviz.experiment.runs import Runs
from regviz.experiment.terrain import Axes
from regviz.figures import look, maths
from regviz.figures.race import own_gradient
from regviz.figures.scene import Board, Live, Text


def step_board(runs: Runs, axes: Axes, pulls: Pulls) -> Board:
    """The table is for the weight on the surface's vertical axis."""
    problem, run, place = runs.task.problem, runs.run, axes.up
    objective, family = problem.objective, problem.family
    column = place % objective.shape[1]
    numbers = np.where(pulls.rows < 0, np.nan, problem.data.row_numbers[pulls.rows])
    cells = [
        pulls.predictions,
        pulls.labels,
        pulls.slopes,
        pulls.features,
        pulls.slopes * pulls.features,
    ]
    digits = [2, 0 if problem.classes else 2, 2, 2, 2]
    rows: list[list[Text]] = [
        [
            Live(numbers[:, rank], 0),
            *(Live(cell[:, rank], d) for cell, d in zip(cells, digits, strict=True)),
        ]
        for rank in range(min(pulls.rows.shape[1], runs.settings.batch or len(objective.X)))
    ]
    whole = "this batch" if run.batches else f"all {len(objective.X):,} rows"
    rows.append([f"mean of {whole}", Live(pulls.mean)])

    name = look.weight_name(problem, place, brief=True)
    slope = "error" if family.slope_formula == Family.slope_formula else "∂loss/∂z"
    caption = f"{slope} = {family.slope_formula}, and pull = {slope} × feature. "
    caption += f"The mean pull is the gradient for {name}"
    if objective.l2 and objective.penalized[column]:
        caption += ", less the penalty's part, L2 × w"
    if objective.shape[0] > 1:
        caption += ", whose rows have label 1"
    if own_gradient(run):
        caption += ". The table is the true one, and the update uses your gradient"
    return Board(
        "numbers",
        "This step in numbers",
        [runs.settings.method.rule, *(_update(runs, p) for p in axes)],
        columns=["row", "prediction", "label", slope, "feature", "pull"],
        rows=rows,
        caption=f"{caption}. {maths.plain(maths.meanings(family.slope_formula))}".strip(),
    )


def _update(runs: Runs, place: int) -> Text:
    run, settings = runs.run, runs.settings
    now, gradient, move = (
        values.reshape(len(values), -1)[:, place]
        for values in (run.working_weights, run.gradients, run.moves)
    )
    name, rate = look.weight_name(runs.task.problem, place, brief=True), settings.lr or 0.0
    stride = Live(settings.method.strides(gradient, move, rate), brackets=True)
    step: list[str | Live] = [
        Live(now),
        f" − {rate:g} × " if settings.method.uses_rate else " − ",
        stride,
    ]
    if runs.task.objective.l1:
        return [f"{name} ← shrink(", *step, ")", " = ", Live(now + move)]
    return [f"{name} ← ", *step, " = ", Live(now + move)]
