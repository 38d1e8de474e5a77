"""The fit report: the weights with their uncertainty, and how well they do."""

from dataclasses import replace

import numpy as np

from regviz.core.analysis.geometry import span
from regviz.core.checks import MAX_APP_FEATURES, MAX_DEGREE, plural
from regviz.core.problem.design import highest_degree
from regviz.core.solve.fitting import Fit
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import control
from regviz.figures.data import meaning
from regviz.figures.data.evaluation import Evaluation
from regviz.figures.data_chart import data_chart, held_out, true_outline
from regviz.figures.scene import Advice, Board, Chart, Control, Readout, Scene, Text

COLUMNS = ("weight", "estimate", "standard error", "95% from", "to")
UNCERTAINTY_NEEDS = (
    "They need a unique minimum of the loss, more data points than weights, and no regularization."
)


def scene(experiment: Experiment) -> Scene:
    """The data with its best fit, and the numbers in the data's own units."""
    fit, (viewport, weights) = experiment.fit, experiment.drawn_optimum
    problem = viewport.problem
    evaluation, readouts, extra = Evaluation.of(experiment), [], held_out(experiment)
    if experiment.held_out is not None:
        for name, rows in (("training", experiment.data), ("test", experiment.held_out)):
            loss = float(problem.loss_on(rows).loss(weights))
            about = f"The mean loss over the {name} data, without any regularization penalty."
            readouts.append(Readout(f"{name} loss", look.number(loss), about))
    if fit.classes:
        readouts += [*evaluation.class_scores(evaluation.confusion), evaluation.lowest_recall()]
    else:
        readouts += evaluation.number_scores()
    return Scene(
        [
            data_chart(viewport, weights[None], true_outline(experiment), extra=extra),
            meaning.board(experiment),
            _weights(experiment),
            evaluation.board(evaluation.confusion) if fit.classes else _residuals(experiment),
        ],
        summary=_summary(experiment),
        controls=[
            degree_slider(experiment, highest_degree(experiment.data)),
            *([] if experiment.scenario.data.split else [control(experiment, "holdout")]),
        ],
        readouts=readouts,
        notes=[*fit.notes, *experiment.data.notes],
        losses=np.array([fit.loss]),
    )


def _summary(experiment: Experiment) -> Text:
    count = plural(len(experiment.data.y), "data point")
    summary: list[str | Advice] = [f"The model is fitted to {count}."]
    if experiment.scenario.data.source == "simulated":
        advice = " To upload your own file, open the menu “Simulated” and choose “Your table”."
        return [*summary, Advice(advice, "source")]
    if experiment.scenario.model.degree < highest_degree(experiment.data):
        summary.append(Advice(" Raise the polynomial degree to allow a curved fit.", "degree"))
    if experiment.rows.held_out is None and not experiment.scenario.data.split:
        advice = " Raise the test fraction to measure how well the model predicts new data."
        summary.append(Advice(advice, "holdout"))
    return summary


def degree_slider(experiment: Experiment, highest: int = MAX_DEGREE) -> Control:
    """The polynomial degree."""
    slider = control(experiment, "degree", high=highest, disabled=highest == 1)
    limit = f" Above degree {highest}, these features would make over {MAX_APP_FEATURES} columns."
    return replace(slider, help=slider.help + limit) if highest < MAX_DEGREE else slider


def weight_rows(fit: Fit) -> list[tuple[str, list[float | None]]]:
    """Each weight's name, and its numbers under `COLUMNS`. Those that are not defined are None."""
    rows: list[tuple[str, list[float | None]]] = []
    for (k, j), estimate in np.ndenumerate(fit.weights):
        owner = f"{look.class_name(fit.classes[k])}: " if len(fit.weights) > 1 else ""
        spread: list[float | None] = [None] * 3
        if fit.standard_errors is not None and fit.intervals is not None:
            spread = [float(fit.standard_errors[k, j]), *fit.intervals[k, j].tolist()]
        rows.append((owner + fit.names[j], [float(estimate), *spread]))
    return rows


def _weights(experiment: Experiment) -> Board:
    fit, objective = experiment.fit, experiment.objective
    rows = weight_rows(fit)
    width = len(COLUMNS) if fit.standard_errors is not None else 2
    caption = "The weights are in the original units of the data. "
    if fit.classes and len(fit.weights) == 1:
        caption += f"A higher score makes {fit.modelled} more probable. "
    if fit.dispersion is not None:
        caption += (
            f"The dispersion (variance ÷ mean) is {fit.dispersion:.3g}. A Poisson model assumes "
            "that it is 1. "
        )
    if fit.standard_errors is None:
        caption += f"There are no standard errors. {UNCERTAINTY_NEEDS} "
    if fit.log_likelihood is not None:
        caption += (
            f"The log-likelihood of the training data is {look.number(fit.log_likelihood, 2)}. "
        )
    if objective.redundant and not objective.l1:
        caption += (
            "Softmax has redundant parameters, so each weight is made to sum to zero "
            "over the classes. "
        )
    titles = {
        "optimum": "Weights",
        "not_unique": "Weights: one of many equally good fits",
        "no_optimum": "Weights: the loss has no minimum",
        "not_converged": "Weights: the fit did not converge",
    }
    cells = [
        [name, *(look.significant(value or 0.0) for value in values[: width - 1])]
        for name, values in rows
    ]
    return Board(
        "weights", titles[fit.status], columns=COLUMNS[:width], rows=cells, caption=caption.strip()
    )


def _residuals(experiment: Experiment) -> Chart:
    viewport, weights = experiment.drawn_optimum
    objective = viewport.problem.objective
    fitted = objective.family.mean(objective.scores(weights))[0]
    residuals = objective.targets[0] - fitted
    rows, caption = look.drawn_rows(len(fitted))
    across, reach = span(fitted), float(np.abs(residuals).max())
    marks = [
        look.line(across, [0, 0], color="accent"),
        look.dots(fitted[rows], residuals[rows], color=look.ROWS, size=7, opacity=0.8),
    ]
    figure = look.flat(
        look.axis("prediction", across),
        look.axis("residual: label − prediction", span(np.array([-reach, reach]))),
    )
    caption += objective.family.residual_advice
    alt = (
        "The residual of each training data point against its prediction. The largest residual "
        f"has size {look.significant(reach, 3)}."
    )
    return Chart("residuals", "Residuals", alt, figure, marks, caption=caption, short=True)
