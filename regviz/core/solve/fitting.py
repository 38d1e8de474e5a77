"""The best weights, with what a statistician would report about them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, expit, logsumexp, ndtri, softmax, stdtrit

from regviz.core.arrays import Array, Indices, freeze
from regviz.core.checks import MAX_HESSIAN, InputError, plural
from regviz.core.models.family import Regression
from regviz.core.models.labels import Label, predicted_classes, true_classes
from regviz.core.problem import Problem
from regviz.core.solve.solvers import Solution, Status

if TYPE_CHECKING:
    from pandas import DataFrame

DISPERSION_LEVEL = 0.01  # of the chi-squared test for counts that vary more than their mean


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model. Weights and their errors are in the data's own units."""

    weights: Array  # (outputs, d + 1), intercept first
    standard_errors: Array | None  # None under a penalty, or without a single optimum
    intervals: Array | None  # (outputs, d + 1, 2): the ends of each 95% interval
    log_likelihood: float | None  # summed, constants included; None for a perfect fit
    loss: float  # the objective at the weights
    classes: list[Label]  # empty when the label is a number
    names: list[str]  # one for each column of the weights
    status: Status
    notes: list[str]
    residuals: Array | None  # label − prediction, when the label is a number
    residual_sd: float | None  # √(RSS / (n − rank))
    r_squared: float | None  # None for a constant label
    confusion: Indices | None  # rows are true classes, columns predicted ones
    dispersion: float | None  # of counts: Pearson's χ² over its degrees of freedom
    _solution: Solution
    _margins: Array | None = None  # `covariance_root`, times the 95% quantile

    def __repr__(self) -> str:
        problem, ending = self._solution.problem, self.status.replace("_", " ")
        scores = {
            problem.objective.name: self.loss,
            "R²": self.r_squared,
            "accuracy": self.accuracy,
            "dispersion": self.dispersion,
        }
        lines = [
            f"{problem.family.title} regression of {self.modelled} on "
            f"{plural(len(problem.data.y), 'data point')}: {ending}",
            self.summary().to_string(max_rows=12, float_format="{:.4g}".format),
            "On the training data: "
            + ", ".join(f"{k} {v:.4g}" for k, v in scores.items() if v is not None),
        ]
        return "\n".join([*lines, *self.notes, *problem.data.notes])

    @property
    def modelled(self) -> str:
        """The target's name and, for logistic and probit, the class whose probability is fitted."""
        name = self._solution.problem.data.target_name
        return f"{name} = {self.classes[1]}" if self.classes and len(self.weights) == 1 else name

    @property
    def accuracy(self) -> float | None:
        """The fraction of rows whose most probable class is their own."""
        if self.confusion is None:
            return None
        return float(np.trace(self.confusion) / self.confusion.sum())

    def summary(self) -> "DataFrame":
        """A row for each weight. What is not defined has no column."""
        from pandas import DataFrame

        table = {"estimate": self.weights}
        if self.standard_errors is not None and self.intervals is not None:
            low, high = np.moveaxis(self.intervals, -1, 0)
            table |= {"standard_error": self.standard_errors, "low_95": low, "high_95": high}
        names = self._solution.problem.weight_names
        frame = DataFrame({name: values.ravel() for name, values in table.items()}, names)
        return frame.rename_axis(columns=self.modelled)

    def predict(self, X: ArrayLike) -> Array:
        """`(n,)` means or probabilities of the second class; for softmax, `(n, classes)`.

        A DataFrame's columns are matched by name.
        """
        problem, working = self._solution.centered, self._solution.centered_weights
        rows = problem.data.features_of(X)
        with np.errstate(over="ignore", invalid="ignore"):
            means = problem.family.mean(problem.scores(working, rows))
        if not np.isfinite(means).all():
            raise InputError("X is too large to predict from. Give it in the units of the data.")
        return means.T if len(means) > 1 else np.asarray(means[0])


def report(solution: Solution) -> Fit:
    """Describe a solution."""
    problem, working, T = solution.centered, solution.centered_weights, solution.whitening
    objective, family = problem.objective, problem.family
    scores, targets, notes = objective.scores(working), objective.targets, list(solution.notes)
    if solution.problem.objective.has_penalty:  # on these columns, L1's zeros are exact
        weights = solution.problem.design.own_units(solution.weights)
    else:
        weights = problem.design.own_units(working)
    spare = len(objective.X) - (objective.shape[1] if T is None else T.shape[1])
    residuals = residual_sd = r_squared = confusion = errors = intervals = margins = None
    scale = 1.0
    if problem.classes:
        count = len(problem.classes)
        pairs = true_classes(targets) * count + predicted_classes(scores)
        confusion = np.bincount(pairs, minlength=count**2).reshape(count, count)
    else:
        residuals = (targets - family.mean(scores))[0]
        rss = float(residuals @ residuals)
        residual_sd = (rss / spare) ** 0.5 if spare > 0 else None
        total = float(np.var(targets)) * len(residuals) if np.ptp(targets) > 0 else 0.0
        r_squared = 1 - rss / total if total > 0 else None
        if isinstance(family, Regression):
            rounding = max(4 * np.finfo(float).eps * _largest_term(problem, working), 1e-150)
            exact = np.abs(residuals).max() <= rounding or (T is not None and spare == 0)
            exact = exact and solution.found
            scale = family.scale(0 * residuals if exact else residuals)
    log_likelihood = float(family.log_likelihood(scores, targets, scale).sum()) if scale else None
    if not scale:
        notes.append(
            "The fit is perfect: every residual is 0. So the estimated noise scale is 0, and the "
            "likelihood is infinite."
        )

    defined = solution.status == "optimum" and spare > 0
    dispersion, widening = None, 1.0
    if family.variance_is_mean and defined and T is not None:
        dispersion, widening = _dispersion(targets, family.mean(scores), spare, notes)
    if defined and T is not None and weights.size > MAX_HESSIAN:
        notes.append(
            f"Standard errors are not computed. They need the Hessian of all {weights.size:,} "
            f"weights, and regviz computes a Hessian for at most {MAX_HESSIAN:,} weights."
        )
    elif defined and T is not None:
        # cov = S Sᵀ, and own units are linear in the working weights.
        roots = widening * covariance_root(problem, working, T)
        errors = np.hypot.reduce(problem.design.own_units(roots), axis=0)
        is_spread_estimated = isinstance(family, Regression) or widening > 1
        quantile = stdtrit(spare, 0.975) if is_spread_estimated else ndtri(0.975)
        reach, margins = quantile * errors, quantile * roots
        intervals = np.stack([weights - reach, weights + reach], axis=-1)
    freeze(weights, errors, intervals, residuals, confusion)
    return Fit(
        weights,
        errors,
        intervals,
        log_likelihood,
        solution.value,
        list(problem.classes),
        list(problem.design.names),
        solution.status,
        notes,
        residuals,
        residual_sd,
        r_squared,
        confusion,
        dispersion,
        solution,
        margins,
    )


def _dispersion(counts: Array, means: Array, spare: int, notes: list[str]) -> tuple[float, float]:
    """Pearson's estimate, and the factor for the standard errors: 1, or as in quasi-Poisson."""
    chi_squared = float(np.sum((counts - means) ** 2 / np.maximum(means, 1e-250)))
    dispersion = chi_squared / spare
    if chdtrc(spare, chi_squared) >= DISPERSION_LEVEL:
        return dispersion, 1.0
    notes.append(
        f"The counts are overdispersed: their variance is about {dispersion:.3g} times their "
        "mean. A Poisson model assumes that the variance equals the mean. So the standard errors "
        f"and intervals have been made {dispersion**0.5:.3g} times as wide, as in quasi-Poisson "
        "regression."
    )
    return dispersion, dispersion**0.5


def mean_intervals(fit: Fit, rows: Array) -> Array | None:
    """`(2, outputs, rows)`: the ends of the 95% interval of each prediction, if there are any.

    It is made for the score, or for a softmax class's log odds, and then put through the mean.
    """
    if fit._margins is None:
        return None
    problem, ends = fit._solution.centered, np.array([-1, 1])[:, None, None]
    scores = problem.scores(fit._solution.centered_weights, rows)
    moves = problem.scores(fit._margins, rows)
    if len(scores) == 1:
        return problem.family.mean(scores + ends * np.hypot.reduce(moves, axis=0))
    others = np.where(np.eye(len(scores), dtype=bool)[..., None], -np.inf, scores)
    moves = moves - np.einsum("kli,sli->ski", softmax(others, axis=1), moves)
    log_odds = scores - logsumexp(others, axis=1)
    return np.asarray(expit(log_odds + ends * np.hypot.reduce(moves, axis=0)))


def label_intervals(fit: Fit, rows: Array) -> Array | None:
    """The same for a new row's label, noise and all. Only Gaussian noise gives an exact one."""
    ends, problem = mean_intervals(fit, rows), fit._solution.problem
    if ends is None or fit.residual_sd is None or not problem.family.quadratic:
        return None
    noise = fit.residual_sd * stdtrit(len(problem.data.y) - fit.weights.size, 0.975)
    reach = np.hypot((ends[1] - ends[0]) / 2, noise)
    return np.asarray(ends.mean(axis=0) + np.array([-reach, reach]))


def covariance_root(problem: Problem, weights: Array, T: Array) -> Array:
    """Arrays Sᵢ shaped like the weights, whose Σ Sᵢ Sᵢᵀ is the large-sample covariance.

    Unless the noise has a scale, that is the inverse of the summed Hessian: of the pinned form,
    then centred if the weights are. A root keeps the digits that squaring would lose.
    """
    objective, family = problem.objective, problem.family
    n, columns = objective.X.shape
    if isinstance(family, Regression):
        errors = (objective.targets - objective.scores(weights))[0]
        return np.asarray(family.variance(errors, n - columns) ** 0.5 * T.T[:, None, :])
    reference = 0 if objective.redundant else objective.reference
    white = replace(objective, X=(T.T @ objective.X.T).T, reference=reference)
    white_weights = objective.scores(weights) @ white.X  # the columns are orthonormal
    values, vectors = np.linalg.eigh(n * white.hessian(white_weights))
    roots = np.zeros((len(values), weights.size))
    roots[:, white.free] = (vectors / np.sqrt(np.maximum(values, 1e-16 * values[-1]))).T
    roots = roots.reshape(-1, *weights.shape) @ T.T
    return roots - roots.mean(axis=1, keepdims=True) if objective.redundant else roots


def _largest_term(problem: Problem, weights: Array) -> float:
    """A bound on the terms whose rounding ends up in a residual."""
    X = problem.objective.X
    return float(np.abs(weights[0]) @ np.maximum(X.max(axis=0), -X.min(axis=0)))
