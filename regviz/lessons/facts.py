"""The live numbers that a lesson's answer can name. Each is computed from what is on screen."""

from collections.abc import Callable
from string import Formatter

import numpy as np

from regviz.core import formulas
from regviz.core.analysis import curvature, likelihood, metrics, redundancy
from regviz.core.arrays import Array
from regviz.core.checks import InputError, listing
from regviz.core.descent.trajectory import Trajectory
from regviz.core.models.noise import NOISES
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.likelihood import outlier, squares
from regviz.figures.likelihood.your_model import Hand
from regviz.figures.noise import hidden, probe
from regviz.figures.redundancy import reference, singular


def fill(template: str, experiment: Experiment) -> str:
    """The answer, with its numbers."""
    names = [name for _, name, _, _ in Formatter().parse(template) if name]
    values = {
        name: getattr(formulas, name) if name.isupper() else FACTS[name](experiment)
        for name in names
    }
    return template.format_map(
        {
            name: value if isinstance(value, str) else look.number(value, DIGITS.get(name, 2))
            for name, value in values.items()
        }
    )


def _slope_error(e: Experiment) -> float:
    if e.fit.standard_errors is None:
        raise InputError("This fit has no standard errors.")
    return float(e.fit.standard_errors[-1, 1])


def _peak_height(e: Experiment) -> str:
    plain, scale = Hand.of(e.task).task, Hand.of(e.task).scale
    return look.from_log(
        float(likelihood.log_likelihood(plain.objective, plain.solution.weights, scale))
    )


def _outlier_slopes(e: Experiment) -> str:
    rows, point, *_ = outlier.rows_and_outlier(e.task)
    fits = zip(outlier.MODELS, outlier.lines(np.vstack([rows, point])), strict=True)
    clean = look.number(outlier.lines(rows)[0, 1], 2)
    return (
        f"{listing(f'{look.number(w[1], 2)} ({family.noise.title})' for family, w in fits)}, "
        f"against {clean} without it"
    )


def _gradient_angle(e: Experiment) -> float:
    downhill, to_star = e.plane.project(
        np.array([-e.run.gradients[0], e.anchor - e.run.working_weights[0]])
    )
    return abs(float(np.angle(complex(*downhill) * complex(*to_star).conjugate(), deg=True)))


def _steps_needed(e: Experiment) -> str:
    def needed(run: Trajectory) -> str:
        far = np.flatnonzero(run.losses > e.solution.value * (1 + 1e-6))
        count = int(far[-1]) + 1 if far.size else 0
        return str(count) if count < len(run.losses) else f"over {count - 1}"

    return listing(
        f"{settings.method.title} {needed(run)}" for settings, run in [(e.descent, e.run), *e.race]
    )


def _probe_score(e: Experiment) -> Array:
    return hidden.Hidden.of(e.task).score(probe.place(e.task)[0])


def _mean_pull(e: Experiment) -> float:
    weight = divmod(e.axes[1], e.objective.shape[1])
    return float(
        metrics.hardest_pulls(e.objective, e.run.working_weights[:1], weight, e.run.batches).mean[0]
    )


def _psi(e: Experiment) -> Array:
    return e.task.given("psi", np.zeros(e.objective.shape[1]))[0]


def _zero_count(e: Experiment) -> str:
    plain = e.variant(reference=None, l1=0.0, l2=0.0)
    values = curvature.eigenvalues(plain.objective, plain.settled)
    return f"{np.count_nonzero(values <= curvature.ZERO * values[-1])}"


def _textbook_outcome(e: Experiment) -> str:
    run = singular.runs(e.task)["textbook"]
    slid = f"slid {look.number(run.drifts.max(), 2)} along the valley"
    return f"{slid}, until {run.failure}" if run.failure else slid


def _test_loss(e: Experiment) -> float:
    if e.held_out is None:
        raise InputError("No rows are held out.")
    return float(e.problem.loss_on(e.held_out).loss(e.solution.weights))


FACTS: dict[str, Callable[[Experiment], float | str]] = {
    "slope": lambda e: float(e.fit.weights[-1, 1]),
    "true_slope": lambda e: float(hidden.true_weights(e.task)[-1, 1]),
    "slope_error": _slope_error,
    "best_weights": lambda e: (
        f"({', '.join(look.number(w, 2) for w in Hand.of(e.task).task.solution.weights[-1, :4])})"
    ),
    "peak_height": _peak_height,
    "outlier_slopes": _outlier_slopes,
    "start_line": lambda e: reference.formula(e.run.weights[0, -1], e.problem.design.names),
    "start_loss": lambda e: float(e.run.losses[0]),
    "gradient_angle": _gradient_angle,
    "largest_eigenvalue": lambda e: e.objective.max_curvature,
    "rate_limit": lambda e: e.objective.safe_rate,
    "rate": lambda e: f"{e.scenario.rate:g}",
    "ending": lambda e: "diverges" if e.run.status == "diverged" else "does not diverge",
    "condition": lambda e: curvature.condition(e.objective, e.settled),
    "steps_needed": _steps_needed,
    "rises": lambda e: str(np.count_nonzero(np.diff(e.run.losses) > 1e-12 * e.run.losses[1:])),
    "step_count": lambda e: str(len(e.run.losses) - 1),
    "probe_score": lambda e: float(_probe_score(e)[0]),
    "probe_area": lambda e: float(hidden.errors(e.task).above_cut(_probe_score(e))[0]),
    "probe_sigmoid": lambda e: float(NOISES["logistic"].cdf(_probe_score(e))[0]),
    "score": lambda e: e.scenario.view.score,
    "entropy_pull": lambda e: float(squares.both(np.array([e.scenario.view.score]))[1, 0, 0]),
    "squared_pull": lambda e: float(squares.both(np.array([e.scenario.view.score]))[1, 1, 0]),
    "prediction": lambda e: e.problem.family.mean_formula,
    "mean_pull": _mean_pull,
    "gradient": lambda e: float(e.run.gradients[0].flat[e.axes[1]]),
    "early_size": lambda e: float(np.linalg.norm(e.run.weights[len(e.run.weights) // 10])),
    "final_size": lambda e: float(np.linalg.norm(e.run.weights[-1])),
    "optimum_exists": lambda e: (
        "There is no optimum." if e.optimum is None else "Now there is an optimum."
    ),
    "shift_size": lambda e: float(np.linalg.norm(_psi(e))),
    "shift_change": lambda e: float(
        redundancy.largest_gap(
            e.objective, np.array([e.settled, redundancy.shift(e.settled, _psi(e))])
        )
    ),
    "zero_count": _zero_count,
    "textbook_outcome": _textbook_outcome,
    "l2": lambda e: f"{e.scenario.model.l2:g}",
    "reference_gap": lambda e: float(
        redundancy.largest_gap(e.objective, reference.choices(e.task))
    ),
    "degree": lambda e: str(e.problem.design.degree),
    "training_loss": lambda e: float(e.objective.loss(e.solution.weights)),
    "test_loss": _test_loss,
}
# Decimals, where two are too many or too few.
DIGITS = {"gradient_angle": 0, "condition": 1} | dict.fromkeys(
    ("probe_area", "probe_sigmoid", "entropy_pull", "squared_pull", "mean_pull", "gradient"), 3
)
