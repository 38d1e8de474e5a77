"""The optimizers. Each has explicit state and a pure step."""

import math
from abc import ABC, abstractmethod

import numpy as np

from regviz.core.arrays import Array
from regviz.core.checks import InputError
from regviz.core.problem.objective import Objective
from regviz.core.solve import newton

State = tuple[Array, ...]


class Optimizer(ABC):
    """A rule for the next weights."""

    key: str
    title: str
    rule: str  # the update, as the page shows it
    # On a parabola, full-batch steps grow without bound once rate × curvature passes this.
    stability: float = math.inf

    def check(self, objective: Objective, stochastic: bool) -> None:
        """Refuse an objective that this optimizer would get wrong."""
        if objective.l1:
            raise InputError(
                f"{self.title} does not suit an L1 penalty: only a proximal step of gradient "
                "descent (gd) reaches its exact zeros. Use that, or set L1 to 0."
            )

    def start(self, weights: Array) -> State:
        """The state before the first step."""
        return ()

    @abstractmethod
    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        """The next weights and state. `gradient` is the objective's, at `weights`."""


class GradientDescent(Optimizer):
    key, title, rule = "gd", "Gradient descent", "w ← w − rate × gradient"
    stability = 2.0

    def check(self, objective: Objective, stochastic: bool) -> None:
        """Suits every objective."""

    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        moved = weights - rate * gradient
        return (objective.shrink(moved, rate) if objective.l1 else moved), state


class Momentum(Optimizer):
    key, title, rule = "momentum", "Momentum", "v ← 0.9 v + gradient;  w ← w − rate × v"
    memory = 0.9
    stability = 2 * (1 + memory)

    def start(self, weights: Array) -> State:
        return (np.zeros_like(weights),)

    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        velocity = self.memory * state[0] + gradient
        return weights - rate * velocity, (velocity,)


class Adam(Optimizer):
    key, title = "adam", "Adam"
    rule = "w ← w − rate × (mean gradient / its root mean square)"
    memory, square_memory, epsilon = 0.9, 0.999, 1e-8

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

    def check(self, objective: Objective, stochastic: bool) -> None:
        super().check(objective, stochastic)
        if stochastic:
            raise InputError("Newton's method needs all the rows at each step: use the full batch.")
        if math.isinf(objective.family.max_curvature):
            raise InputError(
                f"Newton's method does not suit the {objective.family.title} loss, which has no "
                "curvature: its Hessian is zero. Use gradient descent, momentum or Adam."
            )

    def step(
        self, objective: Objective, weights: Array, gradient: Array, state: State, rate: float
    ) -> tuple[Array, State]:
        if state:  # it has stopped, and the same weights would give the same answer
            return weights, state
        full = newton.direction(objective, weights, gradient)
        moved = newton.backtrack(objective, weights, full, float(objective.value(weights)))
        return moved, ((weights,) if moved is weights else ())


OPTIMIZERS: dict[str, Optimizer] = {
    optimizer.key: optimizer for optimizer in (GradientDescent(), Momentum(), Adam(), Newton())
}
