"""How a run ended, and the sentences that say why."""

import numpy as np

from regviz.core.arrays import Array
from regviz.core.descent.optimizers import Optimizer
from regviz.core.problem.objective import Objective

WRONG_GRADIENT = (
    "Your gradient is not that of the loss. regviz.check_gradient finds the usual mistakes."
)


def grows(
    objective: Objective,
    method: Optimizer,
    rate: float,
    stochastic: bool,
    losses: Array,
    moves: Array,
) -> bool:
    """Whether the objective is growing without bound, though it may still be finite."""
    if len(losses) < 2 or np.isinf(method.stability) or not moves[-1].any():
        return False
    # Far from the optimum, only a quadratic loss and the L2 penalty are sure to keep curving.
    quadratic = objective.family.quadratic
    unstable = rate * (objective.max_curvature if quadratic else objective.l2) > method.stability
    if unstable and not stochastic and not objective.l1:
        return True
    if unstable and not stochastic:
        return bool(losses[-1] > max(losses[0], losses[-3:].max(initial=0) * (1 - 1e-12)))
    if objective.family.bounded_slope:
        return bool(unstable and losses[-1] > losses[0])
    could_grow = stochastic or rate * objective.max_curvature > method.stability
    return could_grow and _keeps_rising(losses, quadratic)


def _keeps_rising(losses: Array, quadratic: bool) -> bool:
    """Where no formula gives the limit, ask for a large rise that is still going on."""
    logs = np.log(np.maximum(losses, 1e-300))
    level = [part.mean() for part in np.array_split(logs, min(4, len(logs)))]
    if quadratic:
        return bool(level[-1] > max(logs[0] + np.log(100), level[-2]))
    # Probit can also overshoot once and then bounce, so measure its rise from after that.
    return bool(level[-1] > max(max(level[0], 0) + np.log(1000), level[-2]))


def why_diverged(objective: Objective, method: Optimizer, rate: float, stochastic: bool) -> str:
    scaled = "features" if np.isfinite(objective.max_curvature) else "data"
    cause = (
        f"The run diverged. The learning rate {rate:.3g} is too large for the scale of the "
        f"{scaled}{' and the L2 penalty' if objective.l2 else ''}, so each step overshoots the "
        "minimum by more than the last."
    )
    return f"{cause} {_remedy(objective, method, rate, stochastic)}"


def why_unsettled(
    objective: Objective, method: Optimizer, rate: float, stochastic: bool, losses: Array
) -> list[str]:
    """For a run that stays finite, and yet climbs or never settles."""
    name, late = objective.name, losses[len(losses) // 2 :]
    rounding = 1e-12 * float(objective.value(np.zeros(objective.shape)))
    cause = (
        f"With the learning rate {rate:.3g}, the steps overshoot the minimum. "
        f"{_remedy(objective, method, rate, stochastic)}"
    )
    # Momentum ripples on its way down, and a batch jitters, at any rate.
    least = 1e-9 if method.descends else 0.02
    if not stochastic and (np.diff(late) > least * late[1:] + rounding).any():
        if not objective.family.smooth:
            return [
                "This loss has sharp corners (kinks), so the steps keep jumping over the minimum. "
                "A lower learning rate makes the jumps smaller."
            ]
        return [f"The {name} still goes up and down late in the run. {cause}"]
    if losses.max() > 2 * losses[0] + rounding:
        recovers = losses[-1] < losses[0]
        after = f", before it falls to {losses[-1]:.3g}" if recovers else ""
        return [f"The {name} climbs from {losses[0]:.3g} to {losses.max():.3g}{after}. {cause}"]
    return []


def _remedy(objective: Objective, method: Optimizer, rate: float, stochastic: bool) -> str:
    if stochastic:
        return "A small batch needs a lower learning rate than the full batch."
    known = objective.family.smooth and (method.descends or objective.family.quadratic)
    if not known or not 0 < (limit := method.stability / objective.max_curvature) < rate:
        return "A lower learning rate would overshoot less."
    return f"{method.title} converges here for learning rates below {round_down(limit):.3g}."


def round_down(rate: float) -> float:
    """Three significant digits, never above the rate itself: a safe rate stays safe."""
    unit = 10.0 ** (np.floor(np.log10(rate)) - 2)
    return float(np.floor(rate / unit) * unit)
