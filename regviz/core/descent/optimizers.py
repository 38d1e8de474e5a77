"""The optimizers. Each has explicit state and a pure step."""

import math
from abc import ABC, abstractmethod
from itertools import accumulate

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import MAX_HESSIAN, InputError
from regviz.core.descent import newton_step
from regviz.core.problem.objective import Objective

State = tuple[Array, ...]


class Optimizer(ABC):
    """A rule for the next weights."""

    key: str
    title: str
    rule: str  # the update, as the page shows it
    script: tuple[str, str]  # the take-home script's lines before the first step, and for each
    # On a parabola, full-batch steps grow without bound once rate × curvature passes this.
    stability: float = math.inf
    descends = False  # below that, a full-batch step lowers any smooth objective
    uses_rate = True
    uses_hessian = False  # which takes every row, and a loss that curves
    shrinks = False  # it takes L1's proximal step

    def check(self, objective: Objective, stochastic: bool) -> None:
        """Refuse an objective that this optimizer would get wrong."""
        if objective.l1 and not self.shrinks:
            raise InputError(
                f"{self.title} does not suit an L1 penalty: only a proximal step of gradient "
                "descent (gd) reaches its exact zeros. Use that, or set L1 to 0."
            )
        if self.uses_hessian and stochastic:
            raise InputError(
                f"{self.title}'s method needs all the rows at each step: use the full batch."
            )
        if self.uses_hessian and (count := objective.free.size) > MAX_HESSIAN:
            raise InputError(
                f"{self.title}'s method needs the Hessian of all {count:,} weights, and the limit "
                f"on that is {MAX_HESSIAN:,}. Use gradient descent, momentum or Adam."
            )
        if self.uses_hessian and not objective.family.smooth:
            raise InputError(
                f"{self.title}'s method does not suit the {objective.family.title} loss, which has "
                "no curvature: its Hessian is zero. Use gradient descent, momentum or Adam."
            )

    def strides(self, gradients: Array, moves: Array, rate: float) -> Array:
        """What the rule subtracts from the weights, before it is multiplied by any rate."""
        return -moves / rate if self.uses_rate else -moves

    def working(self, gradients: Array) -> list[list[str | Array]]:
        """Lines of arithmetic from one weight's gradients to its strides. Arrays go by step."""
        return []

    def start(self, weights: Array) -> State:
        """The state before the first step."""
        return ()

    @abstractmethod
    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        """The next weights and state. `gradient` is the objective's, at `weights`."""


class GradientDescent(Optimizer):
    key, title, rule = "gd", "Gradient descent", "w ← w − η × gradient"
    script = "", "w = w - RATE * gradient"
    stability, descends, shrinks = 2.0, True, True

    def strides(self, gradients: Array, moves: Array, rate: float) -> Array:
        return gradients

    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        moved = weights - rate * gradient
        return (objective.shrink(moved, rate) if objective.l1 else moved), state


class Momentum(Optimizer):
    key, title, rule = "momentum", "Momentum", "v ← 0.9 v + gradient;  w ← w − η × v"
    script = "velocity = 0", "velocity = 0.9 * velocity + gradient\nw = w - RATE * velocity"
    memory = 0.9
    stability = 2 * (1 + memory)

    def working(self, gradients: Array) -> list[list[str | Array]]:
        before, after = _decayed_sums(gradients, self.memory)
        return [[f"v ← {self.memory} × ", before, " + ", gradients, " = ", after]]

    def start(self, weights: Array) -> State:
        return (np.zeros_like(weights),)

    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        velocity = self.memory * state[0] + gradient
        return weights - rate * velocity, (velocity,)


class Adam(Optimizer):
    key, title = "adam", "Adam"
    rule = "w ← w − η × (m / (1 − 0.9ᵗ)) / √(s / (1 − 0.999ᵗ)), in the t-th update"
    script = (
        "mean = square = 0",
        """\
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        w = w - RATE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)""",
    )
    memory, square_memory, epsilon = 0.9, 0.999, 1e-8

    def working(self, gradients: Array) -> list[list[str | Array]]:
        counts, a, b = np.arange(1.0, len(gradients) + 1), self.memory, self.square_memory
        old_mean, mean = _decayed_sums((1 - a) * gradients, a)
        old_square, square = _decayed_sums((1 - b) * gradients**2, b)
        stride = mean / (1 - a**counts) / (np.sqrt(square / (1 - b**counts)) + self.epsilon)
        return [
            [f"m ← {a} × ", old_mean, f" + {1 - a:g} × ", gradients, " = ", mean],
            [f"s ← {b} × ", old_square, f" + {1 - b:g} × (", abs(gradients), ")² = ", square],
            ["(m / ", 1 - a**counts, ") / √(s / ", 1 - b**counts, ") = ", stride],
        ]

    def start(self, weights: Array) -> State:
        return np.zeros_like(weights), np.zeros_like(weights), np.zeros(())

    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        mean = self.memory * state[0] + (1 - self.memory) * gradient
        square = self.square_memory * state[1] + (1 - self.square_memory) * gradient**2
        count = state[2] + 1
        size = np.sqrt(square / (1 - self.square_memory**count)) + self.epsilon
        return weights - rate * mean / (1 - self.memory**count) / size, (mean, square, count)


class Newton(Optimizer):
    """Takes the full Newton step, halved where that is lower. It has no learning rate."""

    key, title, rule = "newton", "Newton", "w ← w − Hessian⁺ × gradient, halved while that helps"
    script = (
        "",
        """\
        hessian = np.einsum("ikl,ia,ib->kalb", curve, X, X).reshape(w.size, w.size) / len(X)
        hessian += np.diag(L2 * np.tile(PENALIZED, len(w)))
        free = np.repeat(FREE, w.shape[1])
        move = np.linalg.pinv(hessian * np.outer(free, free), 1e-13) @ gradient.ravel()
        tries = [w] + [w - move.reshape(w.shape) / 2**halvings for halvings in range(40)]
        w = min(tries, key=lambda each: objective(each, X, y))""",
    )
    uses_rate, uses_hessian = False, True

    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        if state:  # it has stopped, and the same weights would give the same answer
            return weights, state
        full = newton_step.direction(objective, weights, gradient)
        moved = newton_step.backtrack(objective, weights, full)
        return moved, ((weights,) if moved is weights else ())


def _decayed_sums(terms: Array, memory: float) -> tuple[Array, Array]:
    """Before and after each step, the sum that is multiplied by `memory` and gains the term."""
    sums = np.array(
        list(accumulate(terms.tolist(), lambda old, new: memory * old + new, initial=0))
    )
    return sums[:-1], sums[1:]


OPTIMIZERS: dict[str, Optimizer] = {
    optimizer.key: optimizer for optimizer in (GradientDescent(), Momentum(), Adam(), Newton())
}
