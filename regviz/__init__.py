"""regviz: how noise gives a likelihood, the likelihood a loss, and descent the fit."""

from regviz.api import descend, fit, loss
from regviz.core.checks import InputError
from regviz.core.data import Dataset
from regviz.core.descent import Trajectory
from regviz.core.fitting import Fit
from regviz.core.simulation import simulate
from regviz.experiment import Experiment, from_link
from regviz.tables import read_table

__all__ = [
    "Dataset",
    "Experiment",
    "Fit",
    "InputError",
    "Trajectory",
    "descend",
    "fit",
    "from_link",
    "loss",
    "read_table",
    "simulate",
]
