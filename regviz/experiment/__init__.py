"""The one pipeline: scenario → data → problem → optimum, trajectory and surface."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from regviz.core.analysis import grids, redundancy, repeats
from regviz.core.analysis.geometry import Viewport
from regviz.core.analysis.grids import Plane, Surface, Window
from regviz.core.arrays import Array
from regviz.core.checks import MAX_FEATURES, InputError
from regviz.core.descent import loop
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.descent.trajectory import Trajectory
from regviz.core.lazy import lazy
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind
from regviz.core.models.labels import Label
from regviz.core.problem import Problem
from regviz.core.problem.data import Dataset
from regviz.core.problem.objective import Objective
from regviz.core.solve.fitting import Fit, report
from regviz.core.solve.solvers import Solution, solve
from regviz.experiment import budget, sources
from regviz.scenario import links
from regviz.scenario.forms import tidy
from regviz.scenario.settings import CANVAS, DescentSettings, Scenario

T = TypeVar("T")
Cache = Callable[..., Any]  # cache(function, *arguments) stands in for function(*arguments)


class Experiment:
    """The numbers that a scenario stands for, each worked out when first asked for.

    Every costly stage goes through `cache` with just the settings that it needs.
    """

    def __init__(
        self, scenario: Scenario, cache: Cache | None = None, upload: Dataset | None = None
    ) -> None:
        self.scenario = scenario
        self.cache = cache
        self.upload = upload
        self.progress: Callable[[float], None] = lambda share: None  # hears how long work goes
        self.notes: list[str] = []  # the settings that were cut or set aside, so far

    def remember(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function(*arguments)`, from the cache if there is one."""
        result: T = self.cache(function, *arguments) if self.cache else function(*arguments)
        return result

    def variant(self, **settings: Any) -> "Experiment":
        """The same experiment with some other settings."""
        other = Experiment(self.scenario.set(**settings), self.cache, self.upload)
        other.notes, other.progress = self.notes, self.progress
        return other

    def note(self, sentence: str) -> None:
        """Tell the user, once."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    @lazy
    def table(self) -> Dataset:
        """All the rows."""
        settings = replace(self.scenario.data, holdout=0.0)
        if settings.source == "upload" and self.upload is not None:
            return self.upload
        return self.remember(sources.rows, settings, self.scenario.model.model)

    @lazy
    def degree(self) -> int:
        """The degree that was asked for, or the highest within the limit on columns."""
        degree = wanted = self.scenario.model.degree
        d = self.table.X.shape[1]
        while degree > 1 and math.comb(d + degree, d) - 1 > MAX_FEATURES:
            degree -= 1
        if degree < wanted:
            self.note(
                f"{d} features at degree {wanted} would pass the limit of {MAX_FEATURES} columns, "
                f"so the degree is {degree}."
            )
        return degree

    @lazy
    def _rows(self) -> tuple[Dataset, Dataset | None]:
        table, settings, family = self.table, self.scenario.data, self.scenario.family
        if len(table.y) > 1000:
            many = family.kind is Kind.MANY_CLASSES
            outputs = len(self.remember(_classes, table, family.key)) if many else 1
            columns = math.comb(table.X.shape[1] + self.degree, self.degree)
            if (most := budget.rows(family, outputs, columns)) < len(table.y):
                self.note(
                    f"To keep the server quick, the app uses a random {most:,} of the "
                    f"{len(table.y):,} rows. regviz.fit in Python takes them all."
                )
                table = self.remember(sources.thinned, table, most)
        return self.remember(sources.split, table, settings.holdout, settings.seed)

    @property
    def data(self) -> Dataset:
        """The rows that are fitted."""
        return self._rows[0]

    @lazy
    def held_out(self) -> Dataset | None:
        """The rows that are kept back to test the fit, if any."""
        rows, classes = self._rows[1], self.problem.classes
        if rows is None or not classes or (known := np.isin(rows.y, classes)).all():
            return rows
        self.note("The test loss leaves out held-out rows of a class that the fit has never seen.")
        return rows.rows(np.flatnonzero(known)) if known.any() else None

    @lazy
    def problem(self) -> Problem:
        """The data under the model."""
        model = self.scenario.model
        plain = self.remember(
            _plain, self.data, model.model, self.degree, self.scenario.standardize
        )
        labels = [str(label) for label in plain.classes] * plain.objective.redundant
        row = labels.index(model.reference) if model.reference in labels else None
        if model.reference is not None and row is None:
            self.note(links.notice("reference", "a class that occurs in a softmax model's data"))
        return self.remember(_penalized, plain, model.l2, model.l1, row, model.penalize_intercept)

    @property
    def objective(self) -> Objective:
        """What descent minimises."""
        return self.problem.objective

    @lazy
    def view(self) -> Viewport:
        """The features that charts of the data draw."""
        count, asked = self.data.X.shape[1], self.scenario.view
        wanted = [asked.show_x, asked.show_y, 0, 1] if count > 2 else [0, 1]
        shown = tuple(dict.fromkeys(j for j in wanted if j < count))[:2]
        if self.scenario.data.source == "drawn":
            return Viewport(self.problem, shown, np.tile([-CANVAS, CANVAS], (count, 1)))
        return Viewport.of(self.problem, shown, self.held_out)

    @lazy
    def solution(self) -> Solution:
        """The optimum, in working weights."""
        return self.remember(solve, self.problem)

    @property
    def settled(self) -> Array:
        """Weights to show at rest: the optimum or, with none, a lightly penalised fit."""
        found = self.solution.status != "no_optimum"
        return (self if found else self.variant(l2=0.003)).solution.weights

    @lazy
    def fit(self) -> Fit:
        """The optimum, with its report."""
        # Without a penalty, standardizing changes nothing but the last digits, for the worse.
        exact = self if self.objective.has_penalty else self.variant(standardize=False)
        return self.remember(report, exact.problem, exact.solution)

    @lazy
    def descent(self) -> DescentSettings:
        """The descent settings as they are really used."""
        return self.usable(self.scenario.descent)

    @lazy
    def run(self) -> Trajectory:
        """The descent."""
        return self.descend(self.descent)

    @lazy
    def race(self) -> list[tuple[DescentSettings, Trajectory]]:
        """The runs that are kept beside it."""
        kept = [
            self.usable(
                DescentSettings(optimizer, lr, batch, start or None, self.scenario.descent.steps)
            )
            for optimizer, lr, batch, start in self.scenario.descent.race
        ]
        return [(settings, self.descend(settings)) for settings in kept]

    def descend(self, settings: DescentSettings) -> Trajectory:
        """Any descent on this problem. The settings must be `usable`."""
        return self.remember(_run, self.problem, self.solution, settings, self.scenario.data.seed)

    def usable(self, settings: DescentSettings) -> DescentSettings:
        """Settle the defaults, and set aside what does not suit this problem."""
        optimizer, objective = settings.optimizer, self.objective
        batch = settings.batch if settings.batch < len(objective.X) else 0
        try:
            OPTIMIZERS[optimizer].check(objective, stochastic=batch > 0)
        except InputError as error:
            self.note(f"{error} Plain gradient descent is shown instead.")
            optimizer = "gd"
        steps = budget.steps(
            objective, settings.steps, OPTIMIZERS[optimizer], 1 + len(self.scenario.descent.race)
        )
        if steps < settings.steps:
            self.note(
                f"To keep the server quick, the run is cut from {settings.steps:,} to {steps:,} "
                "steps."
            )
        start = tuple(self.shaped("start", np.zeros(objective.shape), settings).ravel())
        return DescentSettings(optimizer, settings.lr or self.scenario.rate, batch, start, steps)

    def shaped(self, key: str, default: Array, settings: object = None) -> Array:
        """A setting that is a list of numbers, in the shape of its default."""
        values = getattr(settings, key) if settings else self.scenario[key]
        if values is not None and len(values) == default.size:
            return np.reshape(values, default.shape)
        if values is not None:
            self.note(links.notice(key, f"{default.size} numbers for this model and data"))
        return default

    @lazy
    def anchor(self) -> Array:
        """The optimum that the run is heading for or, with none, where the run stopped."""
        path = self.run.working_weights
        last = path[0] if self.run.status == "diverged" else path[-1]
        if self.solution.status == "no_optimum":
            return np.asarray(last)
        # Rounded, so that rounding along the run does not make a new surface.
        like = np.round(redundancy.mean_row(last), 9)[None]
        return redundancy.nearest_optimum(self.objective, self.solution.weights, like)

    @property
    def optimum(self) -> Array | None:
        """The star."""
        return None if self.solution.status == "no_optimum" else self.anchor

    @lazy
    def learnable(self) -> Array:
        """The working weights of the true model, which for classes are w over the noise level."""
        truth = repeats.learnable(
            self.problem.family, self.scenario.true_weights, self.scenario.data.noise
        )
        return self.problem.adopt(truth)

    @property
    def true_model(self) -> Array | None:
        """The model that made simulated data. With no noise, its classes meet at a sharp edge."""
        if self.data.true_weights is None:
            return None
        sharp = self.problem.classes and self.scenario.data.noise < repeats.NO_NOISE
        return self.learnable / (repeats.NO_NOISE if sharp else 1)

    @lazy
    def truth(self) -> Array | None:
        """The true model, if known, at the run's place in the softmax valley."""
        if self.data.true_weights is None:
            return None
        return redundancy.align(self.objective, self.learnable, self.anchor)

    @lazy
    def axes(self) -> tuple[int, int]:
        """The places, among the flattened weights, of the two on the surface's axes."""
        free, view = np.flatnonzero(self.objective.free).tolist(), self.scenario.view
        usual = free[1:3] if self.objective.shape[1] > 2 else free[:2]
        across = view.across if view.across in free else usual[0]
        up = next(place for place in (view.up, *usual[::-1]) if place in free and place != across)
        for key, place in (("across", view.across), ("up", view.up)):
            if place is not None and place not in free:
                self.note(links.notice(key, "the place of a weight that can move"))
        return int(across or 0), int(up or 0)

    @lazy
    def plane(self) -> Plane:
        """The slice that the surface shows."""
        return Plane.of_weights(self.anchor, *self.axes)

    @lazy
    def window(self) -> Window:
        """The part of the plane in view. Dragging the start inside it does not move it."""
        zero = redundancy.align(self.objective, np.zeros_like(self.anchor), self.anchor)
        center = zero if self.optimum is None else self.optimum
        sights = [zero, self.anchor] + ([] if self.truth is None else [self.truth])
        points = self.plane.project(np.array(sights))
        if self.optimum is None:
            points = np.ceil(np.abs(points - points[0]) + 0.5) + points[0]
        window = Window.around(self.plane.project(center), points)
        starts = [self.run.working_weights[0]]
        starts += [
            redundancy.align(self.objective, run.working_weights[0], self.anchor)
            for _, run in self.race
        ]
        return window.holding(self.plane.project(np.array(starts)))

    def surface(self, plane: Plane, window: Window) -> Surface:
        """The objective over a window of a plane."""
        rows = budget.grid(self.objective)
        return self.remember(grids.surface, self.objective, plane, window, rows)

    def moved(self, weights: Array, x: float, y: float) -> tuple[float, ...]:
        """The weights, with the two on the surface's axes set to a dragged point.

        Softmax's other classes make up for the change, so the mean row, and the star with
        it, stays where it is.
        """
        result, chosen = weights.copy(), np.zeros(weights.shape, dtype=bool)
        result.flat[list(self.axes)] = tidy(x, self.window.reach), tidy(y, self.window.reach)
        chosen.flat[list(self.axes)] = True
        for j in range(weights.shape[1] if self.objective.redundant else 0):
            others = np.flatnonzero(~chosen[:, j])
            for place, k in enumerate(others):
                share = (weights[:, j].sum() - result[:, j].sum()) / (len(others) - place)
                last = place == len(others) - 1
                result[k, j] += share if last else tidy(share, self.window.reach)
        return tuple(float(f"{value:.12g}") + 0.0 for value in np.round(result.ravel(), 12))


def from_link(url: str) -> Experiment:
    """The very numbers that the app shows at this address: `.data`, `.run`, `.fit`, `.notes`."""
    if not isinstance(url, str):
        raise InputError("A link is text, such as 'https://…/?model=logistic&n=200'.")
    try:
        page, query = links.split(url)
    except ValueError as error:
        raise InputError(f"{url!r} is not an address: {error}.") from error
    scenario, notices = links.read(query, page)
    experiment = Experiment(scenario)
    experiment.notes += notices
    _ = experiment.run  # a link that cannot be run says so now
    return experiment


def _classes(data: Dataset, model: str) -> list[Label]:
    return FAMILIES[model].classes(data.y, data.target_name)


def _plain(data: Dataset, model: str, degree: int, standardize: bool) -> Problem:
    return Problem.of(data, model, degree=degree, standardize=standardize)


def _penalized(plain: Problem, l2: float, l1: float, row: int | None, intercepts: bool) -> Problem:
    """Every penalty shares one design matrix. One too small to compute with is none."""
    l2, l1 = (strength * (strength > 1e-100) for strength in (l2, l1))
    objective = replace(plain.objective, l2=l2, l1=l1, reference=row, penalize_intercept=intercepts)
    return replace(plain, objective=objective)


def _run(problem: Problem, solution: Solution, run: DescentSettings, seed: int) -> Trajectory:
    start = np.reshape(run.start or (), problem.objective.shape)
    return loop.descend(
        problem,
        run.optimizer,
        run.lr or 0,
        run.steps,
        start,
        run.batch or None,
        seed,
        lambda _: solution,
    )
