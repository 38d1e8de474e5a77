"""The handwritten digits, from the file that scikit-learn ships. That package is not imported."""

from functools import cache
from importlib.metadata import distribution

import numpy as np

from regviz.core.problem.data import Dataset

CREDIT = (
    "Handwritten digits, collected by E. Alpaydin and C. Kaynak (1998) for the UCI Machine "
    "Learning Repository (CC BY 4.0). From the scikit-learn package."
)


@cache
def load() -> Dataset:
    """1,797 images of 8 × 8. A pixel is the inked share of its square, so all have one scale."""
    path = distribution("scikit-learn").locate_file("sklearn/datasets/data/digits.csv.gz")
    table = np.loadtxt(str(path), int, delimiter=",")
    return Dataset(table[:, :-1].reshape(-1, 8, 8) / 16, table[:, -1], target_name="digit")
