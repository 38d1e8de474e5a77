"""How well a fit does: on which rows, and against a guess that ignores the features."""

from dataclasses import dataclass

import numpy as np

from regviz.core.analysis import decisions
from regviz.core.arrays import Array, Indices
from regviz.core.checks import plural
from regviz.core.lazy import lazy
from regviz.core.models.labels import predicted_classes, true_classes
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.scene import Board, Readout


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The fit's scores on the held-out rows if there are any, and else on the fitted rows."""

    experiment: Experiment
    rows: str
    scores: Array
    targets: Array

    @classmethod
    def of(cls, experiment: Experiment) -> "Evaluation":
        """Evaluate the optimum."""
        viewport, weights = experiment.drawn_optimum
        objective, which = viewport.problem.objective, "fitted row"
        if experiment.held_out is not None:
            objective, which = viewport.problem.loss_on(experiment.held_out), "held-out row"
        return cls(
            experiment,
            plural(len(objective.X), which),
            objective.scores(weights),
            objective.targets,
        )

    @property
    def names(self) -> list[str]:
        """The names of the classes."""
        return look.class_names(self.experiment.problem.classes)

    @lazy
    def confusion(self) -> Indices:
        """The confusion matrix when each row is given its most probable class."""
        truth, decided = true_classes(self.targets), predicted_classes(self.scores)
        return decisions.confusion(truth, decided, len(self.names))

    @property
    def _where(self) -> Readout:
        about = "A model does better on the rows that it was fitted to than on new ones."
        return Readout("on the", f"{self.rows}:", about)

    def number_scores(self) -> list[Readout]:
        """The readouts for a label that is a number: RMSE and R²."""
        guesses = (
            self.experiment.family.mean(self.scores),
            self.experiment.objective.targets.mean(),
        )
        ours, plain = (
            float(np.hypot.reduce(each - self.targets, axis=None)) / self.targets.size**0.5
            for each in guesses
        )
        about = "The root of the mean squared error"
        readouts = [
            self._where,
            Readout("RMSE", look.significant(ours, 3), f"{about}: a typical error."),
            Readout(
                "always guessing the mean",
                look.significant(plain, 3),
                f"{about} of the fitted rows' mean.",
            ),
        ]
        if self.experiment.held_out is None and self.experiment.fit.r_squared is not None:
            about = "The fraction of the target's variance that the fit explains. The mean's is 0."
            readouts.append(Readout("R²", look.number(self.experiment.fit.r_squared), about))
        return readouts

    @property
    def commonest(self) -> int:
        """The class with the most fitted rows."""
        return int(np.bincount(true_classes(self.experiment.objective.targets)).argmax())

    def accuracies(self, counts: Indices) -> tuple[float, float]:
        """The accuracy of a confusion matrix, and that of always guessing the commonest class."""
        return counts.trace() / counts.sum(), counts[self.commonest].sum() / counts.sum()

    def class_scores(self, counts: Indices, catches: bool = True) -> list[Readout]:
        """The readouts for classes: accuracy, and the recall of the class that is missed most."""
        sizes, (accuracy, guessed) = counts.sum(axis=1), self.accuracies(counts)
        worst = int(np.where(sizes > 0, counts.diagonal() / np.maximum(sizes, 1), 2).argmin())
        readouts = [
            self._where,
            Readout("accuracy", f"{accuracy:.1%}", "The fraction that get their own class."),
            Readout(
                f"always guessing {self.names[self.commonest]}",
                f"{guessed:.1%}",
                "The accuracy of the class that is commonest in the fitted rows.",
            ),
            Readout(
                f"recall of {self.names[worst]}",
                f"{counts[worst, worst]:,} of {sizes[worst]:,}",
                "How many of its rows are caught, for the class that is missed most often.",
            ),
        ]
        return readouts if catches else readouts[:-1]

    def board(self, counts: Indices, caption: str = "") -> Board:
        """The confusion matrix."""
        return Board(
            "confusion",
            f"Confusion matrix of the {self.rows}",
            columns=["true class ↓, predicted →", *self.names],
            rows=[
                [name, *(f"{count:,}" for count in row)]
                for name, row in zip(self.names, counts.tolist(), strict=True)
            ],
            caption=caption,
        )
