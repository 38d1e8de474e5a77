"""An experiment's numbers as CSV files."""

import numpy as np

from regviz import tables
from regviz.experiment import Experiment
from regviz.experiment.runs import Runs
from regviz.figures import look
from regviz.figures.data.report import weight_rows


def data_csv(experiment: Experiment) -> bytes:
    """Every row, held out or not, with the features as the model sees them."""
    data = experiment.rows.table
    names, last = list(data.feature_names), [data.y.tolist()]
    if experiment.rows.held_out is not None:
        names.append("held out")
        last.insert(0, experiment.rows.is_held_out.astype(int).tolist())
    rows = ([*x.tolist(), *rest] for x, *rest in zip(data.X, *last, strict=True))
    return tables.to_csv([*names, data.target_name], rows)


def weights_csv(experiment: Experiment) -> bytes:
    """The fit report. A cell is empty where its number is not defined."""
    fit = experiment.fit
    rows = (
        [name, *("" if value is None else value for value in values), fit.status, fit.modelled]
        for name, values in weight_rows(fit)
    )
    return tables.to_csv(
        ["weight", "estimate", "standard_error", "low_95", "high_95", "status", "target"], rows
    )


def trajectory_csv(experiment: Experiment) -> bytes:
    """The objective and the weights, in the data's own units, at each step."""
    run = Runs.of(experiment).run
    own_units = experiment.variant(standardize=False).problem
    names = [look.weight_name(own_units, place) for place in range(run.weights[0].size)]
    numbers = np.column_stack([run.losses, run.weights.reshape(len(run.losses), -1)])
    return tables.to_csv(
        ["step", experiment.objective.name, *names],
        ([step, *row] for step, row in enumerate(numbers.tolist())),
    )
