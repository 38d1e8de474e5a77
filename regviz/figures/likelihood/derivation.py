"""From the noise to the loss and on to the gradient, one line at a time."""

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import likelihood
from regviz.core.models.family import Kind, latent
from regviz.core.problem.data import subscript
from regviz.experiment.task import Task
from regviz.figures import look
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.scene import Board, Live, Player, Scene

SHOWN_ROWS = 7


def scene(task: Task) -> Scene:
    """The numbers are those of the model in hand, for one row."""
    hand = Hand.of(task)
    lines = [f"{place}. {line}" for place, line in enumerate(_lines(hand), 1)]
    symbols = look.meanings(*lines) + (
        " C makes the density's area 1." if "/ C" in lines[0] else ""
    )
    return Scene(
        [
            Board("derivation", "From noise to gradient", lines, reveal=True, caption=symbols),
            _design_matrix(hand),
        ],
        hint="Step forward for the next line. The numbers are those of your model from the first "
        "tab.",
        controls=[hand.row_slider()],
        player=Player(
            len(lines) - 1, 0.4, ["line ", Live(np.arange(len(lines)) + 1, 0), f" / {len(lines)}"]
        ),
        notes=hand.notes,
        losses=hand.loss,
    )


def _lines(hand: Hand) -> list[str]:
    plain, i, number = hand.task, hand.row, look.number
    objective, family = plain.objective, plain.objective.family
    k, j = divmod(hand.axes.up, objective.shape[1])
    scores, targets = objective.scores(hand.weights), objective.targets
    logs, n = likelihood.by_row(objective, hand.weights, hand.scale), len(objective.X)
    slope, x = family.gradient(scores, targets)[k, i], objective.X[i, j]
    terms = [
        f"{number(w, 2)} × {_factor(value)}"
        for w, value in zip(hand.weights[k], objective.X[i], strict=True)
    ]
    score = look.summed(terms, 3)
    z, w = f"z{subscript(k)}" if len(scores) > 1 else "z", f"w{subscript(j)}"
    story, row = _assumption(hand, look.from_log(logs[i]))
    return [
        story,
        f"Row {plain.data.row_numbers[i]} has the score {z} = w·x = {score} = "
        f"{number(scores[k, i], 2)}.",
        row,
        f"Each row's noise is independent, so the likelihood is the product over all {n:,} rows: "
        f"{look.from_log(logs.sum())}.",
        f"A logarithm makes that a sum, {number(logs.sum(), 2)}, with its peak at the same "
        "weights.",
        "Change the sign, and take out what the weights cannot change: the row's loss is "
        f"{family.loss_formula} = "
        f"{number(family.loss(scores, targets)[i])}. The mean over rows is {number(hand.loss[0])}.",
        f"Its derivative in the score is ∂loss/∂{z} = {family.slope_formula} = {number(slope)}.",
        f"By the chain rule, its pull is ∂loss/∂{w} = {formulas.CHAIN_RULE} = "
        f"{number(slope)} × {_factor(x)} = {number(slope * x)}.",
        "The mean of that over all rows is the gradient: "
        f"{number(objective.gradient(hand.weights)[k, j])} for "
        f"{look.weight_name(plain.problem, hand.axes.up, brief=True)}.",
    ]


def _assumption(hand: Hand, chance: str) -> tuple[str, str]:
    """How labels are taken to arise, and what that says of the picked row."""
    problem, i = hand.task.problem, hand.row
    family, targets = latent(problem.family), problem.objective.targets[:, i]
    noise = f"{family.noise.title} noise ε, of density f(ε) = {family.noise.formula}"
    if family.kind is Kind.NUMBER:
        return (
            f"Assume y = z + c ε, with c = {look.number(hand.scale, 2)}, for {noise}.",
            f"So its label, {look.number(targets[0], 2)}, has density {formulas.LABEL_DENSITY} = "
            f"{chance}.",
        )
    if family.kind is Kind.TWO_CLASSES:
        one = look.number(family.mean(problem.objective.scores(hand.weights))[0, i])
        return (
            f"Assume y = 1 when z + ε ≥ 0, for {noise}.",
            f"So P(y = 1) = {formulas.ABOVE_CUT.replace('c ', '')} = {family.mean_formula} = "
            f"{one}. Its label is "
            f"{targets[0]:.0f}, which has probability {chance}.",
        )
    own = look.class_name(problem.classes[targets.argmax()])
    return (
        f"Assume that the class with the largest zₖ + εₖ wins, for {noise}.",
        f"So P(class k) = {family.mean_formula}. Its own, {own}, has probability {chance}.",
    )


def _factor(value: float) -> str:
    text = "1" if value == 1 else look.number(value, 2)
    return f"({text})" if value < 0 else text


def _design_matrix(hand: Hand) -> Board:
    plain = hand.task
    objective, data = plain.objective, plain.data
    k = hand.axes.up // objective.shape[1]
    first = max(0, min(hand.row - SHOWN_ROWS // 2, len(data.y) - SHOWN_ROWS))
    scores, names = objective.scores(hand.weights), plain.problem.design.columns[1:4]
    slopes = objective.family.gradient(scores, objective.targets)
    z, indicator = "z", []
    if len(scores) > 1:
        z, indicator = f"z{subscript(k)}", [f"is {look.class_name(plain.problem.classes[k])}"]
    return Board(
        "design",
        "The design matrix X",
        columns=["row", "ones", *names, f"score {z}", "label", *indicator, f"∂loss/∂{z}"],
        rows=[
            [
                f"{data.row_numbers[i]}{' ◀' if i == hand.row else ''}",
                "1",
                *(look.number(value, 2) for value in (*objective.X[i, 1:4], scores[k, i])),
                *([str(data.y[i])] if indicator else []),
                look.number(objective.targets[k, i], 0 if plain.problem.classes else 2),
                look.number(slopes[k, i], 2),
            ]
            for i in range(first, min(first + SHOWN_ROWS, len(data.y)))
        ],
        caption=f"X has {len(data.y):,} rows and {objective.shape[1]} columns. The column of ones "
        "makes the intercept a weight like any other: z = X w, and gradient = "
        f"{formulas.GRADIENT}.",
    )
