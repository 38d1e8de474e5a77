"""Poisson regression, for labels that are counts: a whole new model in one file.

Import this file, and "poisson" is a model like any other. To have it in the app, run this from
the project's folder and open `/?model=poisson`:

    python -m streamlit run examples/poisson.py
"""

from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.models import register
from regviz.core.models.family import Family, Script
from regviz.core.models.labels import Label, Labels
from regviz.core.models.noise import Luck


class Poisson(Family):
    def sample(self, z: Array, luck: Luck) -> tuple[Labels, None]:
        """A count with mean exp(z). Nothing is added to the score, so no value is hidden."""
        if z.max() > 20:
            raise InputError("These weights make counts too large to draw. Use smaller ones.")
        return stats.poisson.ppf(luck.shares(z.shape), self.mean(z))[0].astype(int), None

    def mean(self, z: Array) -> Array:
        return np.exp(z)

    def loss(self, z: Array, y: Array) -> Array:
        """−log likelihood, less its value where the mean is the label itself."""
        return np.asarray(np.exp(z) - y * z + special.xlogy(y, y) - y)[..., 0, :]

    def gradient(self, z: Array, y: Array) -> Array:
        """Prediction − label, once more."""
        return self.mean(z) - y

    def curvature(self, z: Array, y: Array) -> Array:
        return np.exp(z)[None]

    def log_likelihood(self, z: Array, y: Array, scale: float = 1.0) -> Array:
        return np.asarray(y * z - np.exp(z) - special.gammaln(y + 1))[..., 0, :]

    def targets(self, labels: Labels, classes: Sequence[Label], name: str) -> Array:
        y = super().targets(labels, classes, name)
        if (y < 0).any() or (y % 1).any() or not y.any():
            raise InputError(f"{name} must hold counts: whole numbers from 0, and not all 0.")
        return y

    def usual_weights(self, outputs: int, columns: int) -> Array:
        return np.array([[0.5, 0.8, -0.4][:columns]])

    key, title, rate = "poisson", "Poisson", 0.1
    mean_formula, loss_formula = "exp(z)", "exp(z) − y z + y log(y) − y"
    script = Script(
        loss="np.exp(z) - y * z + xlogy(y, y) - y",
        slope="slope = np.exp(z) - y  # prediction - label",
        curve="curve = np.exp(z)[:, :, None]",
        imports="from scipy.special import xlogy",
    )


register(Poisson())

if __name__ == "__main__":
    from regviz.ui.shell import main

    main()
