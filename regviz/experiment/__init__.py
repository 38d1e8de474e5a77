"""An experiment: the rows that a scenario stands for, their problem and its optimum."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from operator import call
from typing import Any, Self, TypeVar

import numpy as np

from regviz.core import progress
from regviz.core.analysis import repeats
from regviz.core.analysis.geometry import Viewport, span
from regviz.core.arrays import Array
from regviz.core.lazy import lazy
from regviz.core.models.family import Family, latent
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.problem.design import column_count, origins
from regviz.core.problem.objective import Objective
from regviz.core.problem.variables import columns_of
from regviz.core.solve import basis
from regviz.core.solve.fitting import Fit, report
from regviz.core.solve.solvers import Solution, solve
from regviz.experiment import budget, limits, old_links
from regviz.experiment.cache import Cache
from regviz.experiment.rows import Rows, classes
from regviz.scenario import Scenario, links
from regviz.scenario.course import BUILT_IN, Course
from regviz.scenario.settings import CANVAS, DisplaySettings

T = TypeVar("T")
LIGHT_L2 = 0.003
MAX_CANCELLATION = 1e9  # above this, centre a feature before taking its powers


@dataclass(frozen=True, eq=False)
class Experiment:
    """A scenario's rows, problem and optimum. Each is computed when first asked for.

    Every costly stage goes through `cache` with just the settings that it needs.
    """

    scenario: Scenario
    cache: Cache = field(default_factory=Cache)
    course: Course = BUILT_IN
    upload: Dataset | None = None
    given_problem: Problem | None = None  # one that was made in Python, in place of the scenario's
    draft: bool = False  # its scene is seen only during a drag, so needs few keyframes
    rates: tuple[float, ...] = ()  # learning rates whose runs are computed in one batch
    free_memory: int = budget.MEMORY  # the bytes that one fit may take

    @property
    def display(self) -> DisplaySettings:
        """The settings that choose what is on screen."""
        return self.scenario.display

    @property
    def family(self) -> Family:
        """The model that is fitted."""
        return self.scenario.family

    def variant(self, **settings: Any) -> Self:
        """The same experiment with some other settings."""
        other = self.scenario.set(**settings)
        return self if other == self.scenario else replace(self, scenario=other, given_problem=None)

    def cached_each(self, fit: Callable[..., T], cases: Sequence[tuple[Hashable, ...]]) -> list[T]:
        """`fit(*case)` for each, from the cache if there is one."""
        return progress.in_turn(self.cache, [(fit, *case) for case in cases])

    def fit_work(self, scenario: Scenario) -> float:
        """The estimated work of fitting these rows under the scenario's model."""
        return budget.fit(scenario, *self._sizes(scenario))

    def fit_memory(self, scenario: Scenario, other_designs: int = 0) -> int:
        """The estimated bytes at the peak of that fit, beside so many design matrices of others."""
        centered = self.cache(_needs_centering, self.data, scenario.model.degree)
        return budget.memory(scenario, *self._sizes(scenario), 1 + centered + other_designs)

    def _sizes(self, scenario: Scenario) -> tuple[int, int, int]:
        """The numbers of rows, outputs and columns."""
        many = 1 not in scenario.family.outputs
        outputs = len(self.cache(classes, self.data, scenario.model.model)) if many else 1
        return len(self.data.y), outputs, 1 + column_count(self.data, scenario.model.degree)

    def check_work(self, fits: Sequence[Scenario]) -> None:
        """Raise Refusal, before any of them is begun, if these fits together pass a ceiling."""
        limits.check_fits(
            self.scenario, self.rows, fits, self.fit_work, self.fit_memory, self.free_memory
        )

    def array_setting(self, key: str, default: Array) -> tuple[Array, list[str]]:
        """A setting that is a list of numbers, shaped like its default, and any note on it."""
        return links.shaped(key, self.scenario[key], default)

    def weights(
        self, key: str, values: Sequence[float] | None, default: Array
    ) -> tuple[Array, list[str]]:
        """Like `array_setting`, for the values of a setting that has one number for each column."""
        if values is not None:
            rows, degree = default.size // default.shape[-1], self.scenario.model.degree
            values = old_links.weights(values, rows, self.problem, degree)
        return links.shaped(key, values, default)

    @lazy
    def rows(self) -> Rows:
        """The table, and which of its rows are fitted."""
        return Rows.of(self.scenario, self.cache, self.course, self.upload)

    @property
    def data(self) -> Dataset:
        """The rows that are fitted."""
        return self.rows.fitted

    @lazy
    def problem(self) -> Problem:
        """The data under the model. Raises Refusal if it passes a limit."""
        if self.given_problem:
            return self.given_problem
        limits.check_columns(self.data, self.scenario.model.degree)
        self.check_work([self.scenario])
        return problem_of(self.data, self.scenario, self.cache)

    @property
    def objective(self) -> Objective:
        """What descent minimises."""
        return self.problem.objective

    @lazy
    def held_out(self) -> Dataset | None:
        """The held-out rows that the fit can be tested on, if any."""
        rows, labels = self.rows.held_out, self.problem.classes
        if rows is None or not labels or (known := np.isin(rows.y, labels)).all():
            return rows
        return rows.rows(np.flatnonzero(known)) if known.any() else None

    @property
    def notes(self) -> list[str]:
        """The settings that this experiment sets aside, and a note on any sample of the rows."""
        notes = list(self.rows.notes)
        if self.scenario.model.reference is not None and self.objective.reference is None:
            notes.append(links.notice("reference", "a class in the data of a softmax model"))
        if (rows := self.rows.held_out) and self.held_out is not rows:
            unseen = np.count_nonzero(~np.isin(rows.y, self.problem.classes))
            notes.append(
                f"{unseen:,} of the {len(rows.y):,} test points are in a class that is not in the "
                "training data. The model cannot predict such a class. The test loss and the "
                "test accuracy leave these points out."
            )
        return notes

    @lazy
    def viewport(self) -> Viewport:
        """The features that charts of the data draw."""
        inputs, asked = self.data.inputs, self.display
        places = zip(inputs.variables, columns_of(inputs.variables).values(), strict=True)
        numbers = [columns.start for each, columns in places if not each.is_indicator]
        categories = [each for each in inputs.variables if each.is_indicator]
        if self.scenario.data.source == "drawn":
            count = inputs.X.shape[1]
            return Viewport(self.problem, (0, 1)[:count], np.tile([-CANVAS, CANVAS], (count, 1)))
        axes = 1 if categories and not self.problem.classes else 2  # 3D has no room for panels
        wanted = [asked.show_x, asked.show_y, *numbers] if len(numbers) > axes else numbers
        shown = tuple(dict.fromkeys(j for j in wanted if j in numbers))[:axes] or (0,)
        viewport, truth = Viewport.of(self.problem, shown, self.held_out), self.data.true_weights
        if categories:
            chosen = categories[min(asked.panels, len(categories) - 1)]
            viewport = viewport.by([chosen] if numbers else categories)
        heights = (
            []
            if self.held_out is None or self.problem.classes
            else [*span(self.problem.loss_on(self.held_out).targets[0], 0)]
        )
        if truth is not None and self.family.straight:
            # Room for any usual draw of the noise, so that new labels leave the axes still.
            scores, room = truth[0, 0] + self.data.X @ truth[0, 1:], 2.5 * self.scenario.data.noise
            heights += [scores.min() - room, scores.max() + room]
        return replace(viewport, heights=tuple(heights))

    @lazy
    def solution(self) -> Solution:
        """The optimum, in working weights."""
        return self.cache(solve, self.problem)

    @property
    def has_optimum(self) -> bool:
        """Whether the best weights were found."""
        return self.solution.found

    @property
    def lightly_penalized(self) -> Self:
        """The same under a light L2 alone, which has an optimum that is quick to find.

        Powers are standardized. Raw ones can be so large that such a penalty holds nothing back.
        """
        standardize = self.scenario.standardize or self.scenario.model.degree > 1
        return self.variant(l2=LIGHT_L2, l1=0.0, standardize=standardize)

    @property
    def with_optimum(self) -> Self:
        """This experiment or, if it has no optimum, the lightly penalised one."""
        return self if self.has_optimum else self.lightly_penalized

    def weights_of(self, variant: Self) -> Array:
        """A variant's optimum, as working weights of this experiment."""
        own, other, weights = self.problem.design, variant.problem.design, variant.solution.weights
        return weights if own is other else own.working(other.own_units(weights))

    @property
    def shown_weights(self) -> Array:
        """Weights to show at rest."""
        return self.weights_of(self.with_optimum)

    @property
    def shown_notes(self) -> list[str]:
        """The solution's notes, for a view of `shown_weights`."""
        if self.has_optimum:
            return self.solution.notes
        cause, *others = self.solution.notes
        return [
            f"{cause} This view shows a fit with a small L2 (ridge) penalty of {LIGHT_L2:g} "
            "instead.",
            *others,
        ]

    @lazy
    def fit(self) -> Fit:
        """The optimum, with its report."""
        # Least squares on the columns as they are keeps a few more digits, and is quick.
        plain = self.family.quadratic and not self.objective.has_penalty
        again = plain and self.objective.pass_work <= 30_000
        return self.cache(report, (self.variant(standardize=False) if again else self).solution)

    @lazy
    def drawn_optimum(self) -> tuple[Viewport, Array]:
        """A viewport with centred features, and the optimum's weights on them, which are exact."""
        solution = self.solution
        return replace(self.viewport, problem=solution.centered), solution.centered_weights

    @lazy
    def learnable(self) -> Array:
        """The working weights of the true model, which for classes are w over the noise level."""
        scenario = self.scenario
        truth = repeats.learnable(scenario.family, scenario.true_weights, scenario.data.noise)
        return self.problem.adopt(truth)

    @property
    def noise_as_assumed(self) -> bool:
        """Whether simulated data has the noise that the model assumes, and no outliers."""
        if not self.family.adds_noise:
            return True
        same_noise = self.scenario.errors.key == latent(self.family).noise.key
        return same_noise and not self.scenario.data.outliers

    @property
    def true_model(self) -> Array | None:
        """The model that made simulated data, with every class, even one that the sample lacks.

        With no noise, its classes meet at a sharp edge.
        """
        if self.data.true_weights is None:
            return None
        scenario, columns = self.scenario, self.objective.shape[1]
        truth = scenario.true_weights
        if self.problem.classes:
            truth = truth / max(scenario.data.noise, repeats.NO_NOISE)
        return self.problem.design.working(np.pad(truth, ((0, 0), (0, columns - truth.shape[1]))))


def problem_of(data: Dataset, scenario: Scenario, cache: Callable[..., Problem] = call) -> Problem:
    """These rows under the scenario's model."""
    model, standardize = scenario.model, scenario.standardize
    # Standardizing cannot separate the powers of a year, unless it is centred first.
    far = MAX_CANCELLATION if standardize and not (model.l2 or model.l1) else math.inf
    if far < math.inf and origins(data.X, model.degree, far) is None:
        far = math.inf  # so that every penalty shares the design matrix
    plain = cache(_plain, data, model.model, model.degree, standardize, far)
    labels = [str(label) for label in plain.classes] if plain.objective.redundant else []
    row = labels.index(model.reference) if model.reference in labels else None
    return cache(_penalized, plain, model.l2, model.l1, row, model.penalize_intercept)


def _needs_centering(data: Dataset, degree: int) -> bool:
    """Whether the solver may make a second design matrix, of centered features."""
    return origins(data.X, degree, basis.MAX_CANCELLATION) is not None


def _plain(data: Dataset, model: str, degree: int, standardize: bool, far: float) -> Problem:
    return Problem.of(data, model, degree=degree, standardize=standardize, far=far)


def _penalized(plain: Problem, l2: float, l1: float, row: int | None, intercepts: bool) -> Problem:
    """Every penalty shares one design matrix. A penalty below 10⁻¹⁰⁰ counts as 0."""
    l2, l1 = (strength if strength > 1e-100 else 0.0 for strength in (l2, l1))
    objective = replace(plain.objective, l2=l2, l1=l1, reference=row, penalize_intercept=intercepts)
    return replace(plain, objective=objective)
