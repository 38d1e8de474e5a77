"""Shift: drag ψ, and every class's weights move while no prediction does."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import redundancy
from regviz.core.analysis.grids import Window
from regviz.core.arrays import Array
from regviz.core.checks import listing
from regviz.core.problem.data import subscript
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import button, slider
from regviz.figures.data_chart import data_chart
from regviz.figures.maths import typeset
from regviz.figures.scene import Advice, Board, Chart, Control, Handle, Mark, Readout, Scene
from regviz.scenario import Scenario
from regviz.scenario.forms import PAIR
from regviz.scenario.settings import WEIGHTS


def scene(experiment: Experiment) -> Scene:
    """Everything on screen is computed afresh from the shifted weights."""
    problem, objective = experiment.problem, experiment.objective
    fitted = experiment.shown_weights
    psi, notes = experiment.weights("psi", experiment.display.psi, np.zeros(fitted.shape[1]))
    shifted = redundancy.shift(fitted, psi)
    columns = [1, 2] if len(psi) > 2 else [0, 1]

    def set_psi(now: Scenario, places: list[int], values: tuple[float, ...]) -> Mapping[str, Any]:
        moved = experiment.weights("psi", now.display.psi, psi)[0].copy()
        moved[places] = values
        return {"psi": tuple(moved.tolist())}

    about = "The part of ψ that is subtracted from the intercept of every class."
    intercept = slider("psi_0", "Shift the intercepts, ψ₀", about, psi[0], -5, 5, step=0.05)
    about = "The length of ψ. The weights of every class have moved this far."
    moved = Readout("moved by", look.number(float(np.linalg.norm(psi)), 2), about, panel="weights")
    return Scene(
        [
            _weights_chart(experiment, fitted, psi, columns),
            data_chart(experiment.viewport, shifted[None], title="Predictions"),
            _table(experiment, shifted, psi),
            probabilities(experiment, fitted, shifted),
        ],
        summary=[
            *typeset(
                "Softmax has redundant parameters. If you subtract the same vector $ψ$ from the "
                "weights of every class, no prediction changes."
            ),
            Advice(" Drag the ring, and watch both charts.", "psi_at"),
        ],
        controls=[*_buttons(experiment, fitted), *([intercept] if 0 not in columns else [])],
        readouts=[moved, *readouts(experiment, fitted, shifted, "data")],
        notes=[*notes, *experiment.shown_notes, *problem.data.notes],
        losses=objective.loss(shifted[None]),
        actions={
            "psi_0": lambda now, text: set_psi(now, [0], WEIGHTS.read(text)[:1]),
            "psi_at": lambda now, text: set_psi(now, columns, tuple(-at for at in PAIR.read(text))),
        },
    )


def readouts(experiment: Experiment, fitted: Array, shifted: Array, panel: str) -> list[Readout]:
    """The change in the probabilities, beside the title of `panel`, and the loss."""
    objective = experiment.objective
    change = float(redundancy.largest_gap(objective, np.array([fitted, shifted])))
    found = [
        Readout(
            "probability change",
            look.number(round(change, 6), 6),
            "The largest change in any probability, over all data points and classes.",
            panel=panel,
            key="largest change in any probability",
        ),
        Readout(
            "loss",
            look.number(float(objective.loss(shifted)), 6),
            "The mean loss over the data, computed from the shifted weights.",
        ),
    ]
    if objective.has_penalty:
        value = look.number(float(objective.value(shifted)), 6)
        about = "The loss plus the regularization penalty. A shift can change the penalty."
        found.append(Readout("objective", value, about))
    return found


def _buttons(experiment: Experiment, fitted: Array) -> list[Control]:
    """The usual ways to remove the redundancy. Each is one choice of ψ."""
    about = "Choose ψ so that the weights of this class are zero. It is then the reference class."
    buttons = [
        button("psi", f"Set {name} to zero", about, WEIGHTS.write(tuple(weights)))
        for name, weights in zip(look.class_names(experiment.problem.classes), fitted, strict=True)
    ]
    mean = WEIGHTS.write(tuple(np.round(redundancy.mean_row(fitted), 12)))
    about = "Choose ψ so that each weight sums to zero over the classes."
    return [*buttons, button("psi", "Sum to zero", about, mean)]


def _weights_chart(experiment: Experiment, fitted: Array, psi: Array, columns: list[int]) -> Chart:
    problem, classes = experiment.problem, look.class_names(experiment.problem.classes)
    old, new = fitted[:, columns], redundancy.shift(fitted, psi)[:, columns]
    around = np.argsort(np.arctan2(*(old - old.mean(axis=0)).T))
    loop, moved = np.r_[around, around[0]], -psi[columns]
    moves = np.stack([old, old + 0.9 * moved], axis=1).reshape(-1, 2)  # short of each marker
    marks = [
        look.shape("line", old[loop], color="muted", width=1, opacity=0.6, key="before the shift"),
        look.shape("area", new[loop], color="accent", opacity=0.12),
        look.shape("line", new[loop], color="accent", width=2.5),
        look.shape("arrow", moves, color="muted", width=1.5, terms=["ψ"]),
        Mark("arrow", [0, moved[0]], [0, moved[1]], terms=["ψ"]),
        Mark("text", moved[:1], moved[1:], text="−ψ", color="accent"),
    ]
    for k, name in enumerate(classes):
        style = look.class_look(problem, k)
        marks += [
            look.point(*old[k], size=11, opacity=0.35, **style),
            look.point(*new[k], size=18, label=name, on_chart=True, terms=["w"], **style),
        ]
    ranges = Window.around(np.zeros(2), 1.2 * old).holding(1.08 * new).holding(moved[None]).ranges
    names = [f"weight w{subscript(j)} ({problem.design.columns[j]})" for j in columns]
    axes = (look.axis(name, at, zerolinewidth=3) for name, at in zip(names, ranges, strict=True))
    places = [
        f"{name} at ({look.number(x, 2)}, {look.number(y, 2)})"
        for name, (x, y) in zip(classes, new.round(2), strict=True)
    ]
    return Chart(
        "weights",
        "Weights of each class",
        f"Two weights of each class, as a point: {listing(places, 10)}.",
        look.same_scale(*axes),
        marks,
        caption="After a shift, pale markers show the old weights.",
        handles=[Handle("psi_at", "Shift ψ", *moved, anywhere=True)],
    )


def _table(experiment: Experiment, shifted: Array, psi: Array) -> Board:
    problem = experiment.problem
    names = [*look.class_names(problem.classes), "sum", "ψ"]
    values = np.round([*shifted, shifted.sum(axis=0), psi], 3)
    cells = [[name, *map(look.number, row)] for name, row in zip(names, values, strict=True)]
    rule = f"The shift replaces the weights $wₖ$ of each class $k$: ${formulas.SHIFT}$."
    return Board(
        "table",
        "The weights after the shift",
        [typeset(rule)],
        columns=["", *problem.design.columns],
        rows=cells,
        caption="A shift can make the weights of any one class zero, so softmax is "
        "overparameterized. A class whose weights are fixed at zero is called the reference class.",
    )


def probabilities(experiment: Experiment, fitted: Array, shifted: Array) -> Board:
    """The scores and probabilities of the first data point, before the shift and after."""
    problem = experiment.problem
    both = problem.scores(np.array([fitted, shifted]), problem.data.X[:1])
    numbers = np.hstack([*both, *problem.family.mean(both)])
    return Board(
        "probabilities",
        "One data point, before and after",
        columns=["", "score before", "score after", "probability before", "probability after"],
        rows=[
            [name, *map(look.number, row)]
            for name, row in zip(look.class_names(problem.classes), numbers, strict=True)
        ],
        caption=typeset(
            f"This is data point {problem.data.row_numbers[0]}, with features $x$. The shift "
            "subtracts the same number $ψ·x$ from the score $zₖ$ of each class. The probability is "
            f"${problem.family.mean_formula}$. Its numerator and its denominator are both "
            "multiplied by $exp(−ψ·x)$, so that factor cancels."
        ),
    )
