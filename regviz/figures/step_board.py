"""This step in numbers: the update rule, and the data points with the largest gradients."""

import numpy as np

from regviz.core.analysis.metrics import Pulls
from regviz.core.arrays import Array
from regviz.core.models.family import Family
from regviz.experiment.loss_slice import Axes
from regviz.experiment.runs import Runs
from regviz.figures import look, maths
from regviz.figures.race import own_gradient
from regviz.figures.scene import Board, Live, Part, Text, joined


def step_board(runs: Runs, axes: Axes, pulls: Pulls) -> Board:
    """The table is for the weight on the surface's vertical axis."""
    problem, run, place = runs.experiment.problem, runs.run, axes.up
    objective, family = problem.objective, problem.family
    numbers = np.where(pulls.rows < 0, np.nan, problem.data.row_numbers[pulls.rows])
    cells = [
        pulls.predictions,
        pulls.labels,
        pulls.slopes,
        pulls.features,
        pulls.slopes * pulls.features,
    ]
    digits = [2, 0 if family.discrete else 2, 2, 2, 2]
    rows: list[list[Text]] = [
        [
            Live(numbers[:, rank], 0),
            *(Live(cell[:, rank], d) for cell, d in zip(cells, digits, strict=True)),
        ]
        for rank in range(min(pulls.rows.shape[1], runs.settings.batch or len(objective.X)))
    ]
    whole = "this batch" if run.batches else f"all {len(objective.X):,} points"
    rows.append([f"mean of {whole}", Live(pulls.mean)])

    name = look.weight_name(problem, place, brief=True)
    columns, formula = ["prediction", "label"], family.slope_formula
    slope = "error" if formula == Family.slope_formula else "∂loss/∂z"
    caption = f"The table shows the data points with the largest gradients for {name}. "
    if objective.shape[0] > 1:
        k = place // objective.shape[1]
        owner, mark = look.class_name(problem.classes[k]), look.class_mark(problem, k)
        columns, formula = [f"p{mark}", f"y{mark}"], f"p{mark} − y{mark}"
        caption += f"Here p{mark} is the probability of {owner}, and y{mark} is 1 for that class "
        caption += "and 0 for the others. "
    explanation = (
        f"The gradient of one data point is {slope} × feature, where ${slope} = {formula}$. "
        f"The mean over the data points is the gradient of the loss. "
        f"{maths.meanings(family.slope_formula)}"
    )
    if objective.l1:
        reach = (runs.settings.lr or 0.0) * objective.l1
        explanation += f" For the L1 penalty, shrink moves a weight toward 0 by {reach:g}, or "
        explanation += "until it is 0. That distance is the learning rate times the penalty."
    if own_gradient(run):
        explanation += " The table shows the true gradient, but the update uses your gradient."
    return Board(
        "numbers",
        "This step in numbers",
        [
            _rule(runs),
            _update(runs, axes.across),
            *_working(runs, place, pulls),
            _update(runs, place),
        ],
        columns=["point", *columns, slope, "feature", "gradient"],
        rows=rows,
        caption=joined(caption, maths.typeset(explanation)),
    )


def update_rule(runs: Runs) -> Text:
    """The optimizer's rule. For plain gradient descent on a few weights, with their values."""
    run, objective = runs.run, runs.experiment.objective
    if not runs.settings.method.descends or objective.l1 or own_gradient(run):
        return ""
    rule = maths.typeset("$w ← w − η × gradient$")
    if run.working_weights[0].size > 3:
        return rule

    def vector(values: Array) -> list[Part]:
        rounded = values.round(2) if np.abs(values).max() > 0.1 else values
        entries = (Live(column, 2) for column in rounded.reshape(len(values), -1).T)
        return ["(", *[part for entry in entries for part in (", ", entry)][1:], ")"]

    rate = f" − {runs.settings.lr:g} × "
    return [*rule, " = ", *vector(run.working_weights), rate, *vector(run.gradients)]


def _rule(runs: Runs) -> Text:
    formulas, comma, words = runs.settings.method.rule.partition(", ")
    return maths.typeset(
        " and ".join(f"${each}$" for each in formulas.split(";  ")) + comma + words
    )


def _working(runs: Runs, place: int, pulls: Pulls) -> list[Text]:
    """From the table's mean to the number that the update multiplies by the rate."""
    run, objective = runs.run, runs.experiment.objective
    now, gradient = (
        each.reshape(len(each), -1)[:, place] for each in (run.working_weights, run.gradients)
    )
    with np.errstate(all="ignore"):  # a diverging run's squares overflow
        lines = runs.settings.method.working(gradient)
    if objective.l2 and objective.penalized[place % objective.shape[1]] and not own_gradient(run):
        lines.insert(
            0, ["gradient = ", pulls.mean, f" + {objective.l2:g} × ", now, " = ", gradient]
        )
    name = look.weight_name(runs.experiment.problem, place, brief=True)
    return [
        [
            f"for {name}: " if line is lines[0] else "",
            *(
                part if isinstance(part, str) else _live(np.nan_to_num(part), part is line[-1])
                for part in line
            ),
        ]
        for line in lines
    ]


def _live(values: Array, result: bool) -> Live:
    """With enough decimals to work with in the first steps, such as for Adam's small squares."""
    size = np.median(np.abs(values[:10]).clip(max=1e100)) or 1.0
    return Live(values, int(np.clip(3 - np.floor(np.log10(size)), 3, 7)), brackets=not result)


def _update(runs: Runs, place: int) -> Text:
    run, settings = runs.run, runs.settings
    now, gradient, move = (
        values.reshape(len(values), -1)[:, place]
        for values in (run.working_weights, run.gradients, run.moves)
    )
    name, rate = look.weight_name(runs.experiment.problem, place, brief=True), settings.lr or 0.0
    stride = Live(settings.method.strides(gradient, move, rate), brackets=True)
    step: list[str | Live] = [
        Live(now),
        f" − {rate:g} × " if settings.method.uses_rate else " − ",
        stride,
    ]
    objective = runs.experiment.objective
    if objective.l1 and objective.penalized[place % objective.shape[1]]:
        return [f"{name} ← shrink(", *step, ")", " = ", Live(now + move)]
    return [f"{name} ← ", *step, " = ", Live(now + move)]
