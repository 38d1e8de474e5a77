"""regviz: how noise gives a likelihood, the likelihood a loss, and descent the fit."""

from regviz.api import check_gradient, descend, fit, loss
from regviz.core.checks import InputError
from regviz.core.descent.trajectory import Trajectory
from regviz.core.problem.data import Dataset
from regviz.core.problem.simulation import simulate
from regviz.core.solve.fitting import Fit
from regviz.experiment.from_link import from_link
from regviz.stage.notebook import show
from regviz.tables import read_table

__all__ = [
    "Dataset",
    "Fit",
    "InputError",
    "Trajectory",
    "check_gradient",
    "descend",
    "fit",
    "from_link",
    "loss",
    "read_table",
    "show",
    "simulate",
]
