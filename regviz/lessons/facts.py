"""The live numbers that a lesson's answer can name. Each is computed from what is on screen.

One that is an array has a value for each step.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from regviz.core.analysis import curvature, likelihood, metrics, redundancy
from regviz.core.arrays import Array
from regviz.core.checks import InputError, listing
from regviz.core.descent.endings import round_down
from regviz.core.descent.trajectory import Trajectory
from regviz.core.models.noise import NOISES
from regviz.experiment import Experiment
from regviz.experiment.loss_slice import Axes, LossSlice
from regviz.experiment.runs import Runs
from regviz.experiment.validation import Validation
from regviz.figures import look, race
from regviz.figures.data import complexity
from regviz.figures.data.evaluation import Evaluation
from regviz.figures.data.threshold import Decisions
from regviz.figures.images import shift as image_shift
from regviz.figures.likelihood import outlier
from regviz.figures.likelihood.entropy import Row
from regviz.figures.likelihood.manual_model import ManualModel
from regviz.figures.maths import meanings, typeset
from regviz.figures.noise import hidden, probe
from regviz.figures.redundancy import hessian, reference
from regviz.figures.redundancy.scores import Scored
from regviz.figures.scene import Part


def _run(e: Experiment) -> Trajectory:
    return Runs.of(e).run


def _slope_error(e: Experiment) -> float:
    if e.fit.standard_errors is None:
        raise InputError("This fit has no standard errors.")
    return float(e.fit.standard_errors[-1, 1])


def _best_weights(e: Experiment) -> str:
    weights = ManualModel.of(e).experiment.solution.weights[-1, :4]
    return f"({', '.join(look.number(w, 2) for w in weights)})"


def _peak_height(e: Experiment) -> str:
    plain, scale = ManualModel.of(e).experiment, ManualModel.of(e).scale
    return look.from_log(
        float(likelihood.log_likelihood(plain.objective, plain.solution.weights, scale))
    )


def _outlier_fits(e: Experiment) -> Array:
    """Each model's slope without the outlier, and with it."""
    rows, point, *_ = outlier.rows_and_outlier(e)
    return np.array([outlier.lines(points)[:, 1] for points in (rows, np.vstack([rows, point]))])


def _outlier_slopes(e: Experiment) -> str:
    names = "least squares", "least absolute error", "the Huber loss"  # of outlier.MODELS
    changes = listing(
        f"from {look.number(before, 2)} to {look.number(after, 2)} for {name}"
        for name, (before, after) in zip(names, _outlier_fits(e).T, strict=True)
    )
    return f"the slope changes {changes}"


def _turns(e: Experiment) -> Array:
    return np.asarray(np.ptp(_outlier_fits(e), axis=0))


def _start_line(e: Experiment) -> str:
    in_own_units = e.variant(standardize=False).objective.X
    return reference.formula(_run(e).weights[0, -1], e.problem.design.names, in_own_units)


def _gradient_angles(e: Experiment) -> Array:
    runs = Runs.of(e)
    ways = np.array([-runs.run.gradients, runs.end_weights - runs.run.working_weights])
    downhill, to_star = LossSlice.of(runs).plane.project(ways) @ [1, 1j]
    return np.asarray(np.abs(np.angle(downhill * to_star.conjugate(), deg=True)))


def _arrow(e: Experiment) -> Array:
    """Whether the arrow is long enough to be drawn, at each step."""
    sizes = np.hypot(*LossSlice.of(Runs.of(e)).plane.project(_run(e).gradients).T)
    return np.asarray(sizes > max(0.01 * sizes.max(), 1e-9))


def _needed(e: Experiment, run: Trajectory) -> int:
    far = np.flatnonzero(run.losses > e.solution.value * (1 + 1e-6))
    return int(far[-1]) + 1 if far.size else 0


def _steps_needed(e: Experiment) -> str:
    def needed(run: Trajectory) -> str:
        if run.status == "diverged":
            return "never"
        return (
            str(count) if (count := _needed(e, run)) < len(run.losses) else f"more than {count - 1}"
        )

    runs = Runs.of(e)
    every = [(runs.settings, runs.run), *runs.kept.values()]
    return "; ".join(f"{race.describe(settings, run)}: {needed(run)}" for settings, run in every)


def _momentum_lags(e: Experiment) -> bool:
    rivals = [run for settings, run in Runs.of(e).kept.values() if settings.optimizer == "momentum"]
    plain = _needed(e, _run(e))
    return plain < len(_run(e).losses) and any(_needed(e, run) > plain for run in rivals)


def _mean_excess(e: Experiment) -> float:
    return max(0.0, float(_run(e).losses[len(_run(e).losses) // 2 :].mean() - e.solution.value))


def _probe_score(e: Experiment) -> Array:
    return hidden.HiddenValues.of(e).score(probe.place(e)[0])


def _mean_pulls(e: Experiment) -> Array:
    weight = divmod(Axes.of(e)[0].up, e.objective.shape[1])
    return metrics.hardest_pulls(e.objective, _run(e).working_weights, weight, _run(e).batches).mean


def _prediction(e: Experiment) -> list[Part]:
    formula = e.problem.family.mean_formula
    return typeset(f"${formula}$, where $z$ is the score. {meanings(formula)}")


def _psi(e: Experiment) -> Array:
    if e.data.image_shape:
        return image_shift.psi(e)
    return e.weights("psi", e.display.psi, np.zeros(e.objective.shape[1]))[0]


def _textbook_outcome(e: Experiment) -> str:
    run = hessian.newton_runs(e)["textbook"]
    drifted = f"drifted a distance of {look.number(run.drifts.max(), 2)} in the flat directions"
    if run.failure and run.drifts.max() < 0.01:
        return f"stopped, because {run.failure}"
    return f"{drifted}, until {run.failure}" if run.failure else drifted


def _test_loss(e: Experiment) -> float:
    if e.held_out is None:
        raise InputError("There is no test data, so there is no test loss.")
    return float(e.problem.loss_on(e.held_out).loss(e.solution.weights))


def _line(e: Experiment) -> Experiment:
    return e.variant(degree=1, l2=0.0)


def _percentages(e: Experiment) -> list[float]:
    """The accuracy and that of guessing, as the view's readouts have them."""
    if not e.problem.classes:
        raise InputError("Only a model of classes has an accuracy.")
    tested = Evaluation.of(e)
    cut = e.display.tab in ("threshold", "predict") and e.objective.shape[0] == 1
    return [
        100 * each
        for each in tested.accuracies(Decisions.of(e).counts if cut else tested.confusion)
    ]


def _lowest(e: Experiment, loss: str) -> float:
    tried = Validation.of(e)
    if not tried.complete:
        raise InputError("Not every setting has been tried.")
    if tried.best is None:
        raise InputError("Cross-validation found no minimum at any of the settings.")
    return tried.values[int(np.nanargmin([getattr(each, loss) for each in tried.trials]))]


def _weight(name: str, e: Experiment) -> float:
    """By its name in the fit's report, whatever the letter case and the spaces."""
    names = e.problem.weight_names
    plain = ["".join(each.casefold().split()) for each in (*names, name)]
    if (place := plain.index(plain[-1])) == len(names):
        raise InputError(f"No weight is called {name}. The weights are {listing(names, 12)}.")
    return float(e.fit.weights.flat[place])


def fact(name: str) -> Callable[[Experiment], Any]:
    """The live number of this name: one of `FACTS`, or any weight, as in "weight:hours"."""
    if name.startswith(WEIGHT):
        return partial(_weight, name.removeprefix(WEIGHT))
    if name not in FACTS:
        raise InputError(f"It names {{{name}}}, which is not a live number.")
    return FACTS[name]


WEIGHT = "weight:"
FACTS: dict[str, Callable[[Experiment], Any]] = {
    # The settings.
    "n": lambda e: len(e.data.y),
    "rate": lambda e: e.scenario.rate,
    "l2": lambda e: e.scenario.model.l2,
    "degree": lambda e: e.scenario.model.degree,
    "batch": lambda e: Runs.of(e).settings.batch,
    "noise": lambda e: e.scenario.data.noise,
    "score": lambda e: e.display.score,
    "lift": lambda e: e.display.lift,
    "mended": lambda e: e.display.mend,
    # The fit.
    "optimum": lambda e: e.has_optimum,
    "slope": lambda e: float(e.fit.weights[-1, 1]),
    "intercept": lambda e: float(e.fit.weights[-1, 0]),
    "true_slope": lambda e: float(hidden.true_weights(e)[-1, 1]),
    "slope_error": _slope_error,
    "best_size": lambda e: float(np.linalg.norm(e.fit.weights)),
    "training_loss": lambda e: float(e.objective.loss(e.solution.weights)),
    "test_loss": _test_loss,
    "line_test_loss": lambda e: _test_loss(_line(e)),
    "condition": lambda e: curvature.condition(e.objective, e.shown_weights),
    "largest_eigenvalue": lambda e: e.objective.max_curvature,
    "safe_rate": lambda e: round_down(e.objective.safe_rate) if e.objective.safe_rate else 0.0,
    "threshold": lambda e: e.display.threshold,
    "positives": lambda e: int(Decisions.of(e).counts[1].sum()),
    "caught": lambda e: int(Decisions.of(e).counts[1, 1]),
    "false_alarms": lambda e: int(Decisions.of(e).counts[0, 1]),
    "accuracy": lambda e: _percentages(e)[0],
    "guess_accuracy": lambda e: _percentages(e)[1],
    "guess_is_first": lambda e: Evaluation.of(e).commonest == 0,
    "l1": lambda e: e.scenario.model.l1,
    "slope_count": lambda e: e.solution.weights[:, 1:].size,
    "zero_slopes": lambda e: np.count_nonzero(e.solution.weights[:, 1:] == 0),
    "varied": lambda e: complexity.TITLES[e.display.vary],
    "best_for_training": lambda e: _lowest(e, "training"),
    "best_for_new_rows": lambda e: _lowest(e, "validated"),
    # The run.
    "diverged": lambda e: _run(e).status == "diverged",
    "step_count": lambda e: len(_run(e).losses) - 1,
    "start_line": _start_line,
    "start_loss": lambda e: float(_run(e).losses[0]),
    "arrow": _arrow,
    "angle": _gradient_angles,
    "first_angle": lambda e: float(_gradient_angles(e)[0]),
    "steps_needed": _steps_needed,
    "momentum_lags": _momentum_lags,
    "rises": lambda e: np.count_nonzero(np.diff(_run(e).losses) > 1e-12 * _run(e).losses[1:]),
    "hover": _mean_excess,
    "unfinished": lambda e: _mean_excess(e.variant(batch=0)) > max(0.25 * _mean_excess(e), 1e-6),
    "hover_of_one": lambda e: _mean_excess(e.variant(batch=1)),
    "prediction": _prediction,
    "mean_pull": _mean_pulls,
    "gradient": lambda e: _run(e).gradients.reshape(len(_run(e).losses), -1)[:, Axes.of(e)[0].up],
    "early_size": lambda e: float(np.linalg.norm(_run(e).weights[len(_run(e).weights) // 10])),
    "final_size": lambda e: float(np.linalg.norm(_run(e).weights[-1])),
    # Noise and Likelihood.
    "sd": lambda e: ManualModel.of(e).scale,
    "best_weights": _best_weights,
    "peak_height": _peak_height,
    "outlier_slopes": _outlier_slopes,
    "gaussian_turn": lambda e: float(_turns(e)[0]),
    "robust_turn": lambda e: float(_turns(e)[1:].max()),
    "least_turn": lambda e: float(_turns(e).min()),
    "probe_score": lambda e: float(_probe_score(e)[0]),
    "probe_area": lambda e: float(hidden.errors(e).above_cut(_probe_score(e))[0]),
    "probe_sigmoid": lambda e: (
        NOISES["logistic"].cdf(_probe_score(e) / hidden.errors(e).scale).item()
    ),
    "own": lambda e: Row.of(e).own,
    "row_loss": lambda e: float(Row.of(e).losses[0]),
    "entropy_pull": lambda e: abs(float(Row.of(e).slopes[0])),
    "squared_pull": lambda e: abs(float(Row.of(e).slopes[1])),
    # Redundancy.
    "score_count": lambda e: len(e.display.scores),
    "probabilities": lambda e: listing(map(look.number, Scored.of(e).probabilities)),
    "softmax_loss": lambda e: Scored.of(e).loss,
    "overflowed": lambda e: Scored.of(e).overflowed,
    "shift_size": lambda e: float(np.linalg.norm(_psi(e))),
    "shift_change": lambda e: float(
        redundancy.largest_gap(
            e.objective, np.array([e.shown_weights, redundancy.shift(e.shown_weights, _psi(e))])
        )
    ),
    "zero_count": lambda e: int(hessian.eigenvalues(e)[1].sum()),
    "plain_optimum": lambda e: e.variant(l2=0.0, l1=0.0).has_optimum,
    "textbook_outcome": _textbook_outcome,
    "reference_gap": lambda e: float(
        redundancy.largest_gap(e.variant(l1=0.0).objective, reference.choices(e).weights)
    ),
}
# Decimals, as the screen has them. Any other number is written as it is.
IN_OWN_UNITS = ("intercept", "slope", "true_slope", "slope_error")  # which may be of any size
DIGITS = {
    name: digits
    for digits, names in {
        0: "angle first_angle",
        1: "condition accuracy guess_accuracy",
        2: "best_size early_size final_size score probe_score shift_size sd",
        3: "training_loss test_loss line_test_loss largest_eigenvalue mean_pull gradient own "
        "probe_area probe_sigmoid row_loss entropy_pull squared_pull softmax_loss shift_change "
        "reference_gap gaussian_turn robust_turn least_turn",
        4: "start_loss hover hover_of_one",
    }.items()
    for name in names.split()
}
