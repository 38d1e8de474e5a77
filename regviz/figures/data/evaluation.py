"""How well a fit does: on which rows, and against a guess that ignores the features."""

from dataclasses import dataclass

import numpy as np

from regviz.core.analysis import decisions
from regviz.core.arrays import Array, Indices
from regviz.core.lazy import lazy
from regviz.core.models.labels import predicted_classes, true_classes
from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.scene import Board, Readout


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The fit's scores on the held-out rows if there are any, and else on the fitted rows."""

    experiment: Experiment
    kind: str  # "test" or "training"
    scores: Array
    targets: Array

    @classmethod
    def of(cls, experiment: Experiment) -> "Evaluation":
        """Evaluate the optimum."""
        viewport, weights = experiment.drawn_optimum
        objective, kind = viewport.problem.objective, "training"
        if experiment.held_out is not None:
            objective, kind = viewport.problem.loss_on(experiment.held_out), "test"
        return cls(experiment, kind, objective.scores(weights), objective.targets)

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
    def _count(self) -> Readout:
        about = "A model usually does better on its training data than on new data."
        if self.kind == "test":
            about = "These data points are kept out of the fit, and are used to evaluate it."
        count = f"{self.targets.shape[1]:,}"
        return Readout(f"{self.kind} data points", count, about, key="on the")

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
        readouts = [
            Readout(
                f"{self.kind} RMSE",
                look.significant(ours, 3),
                "The root mean squared error: the typical size of an error.",
                panel="data",
                key="RMSE",
            ),
            self._count,
            Readout(
                "RMSE of always predicting the mean",
                look.significant(plain, 3),
                "This prediction ignores the features. A useful model has a lower RMSE.",
                key="always guessing the mean",
            ),
        ]
        if self.experiment.held_out is None and self.experiment.fit.r_squared is not None:
            about = "The fraction of the variance of the labels that the model explains."
            readouts.append(Readout("R²", look.number(self.experiment.fit.r_squared), about))
        return readouts

    @property
    def commonest(self) -> int:
        """The class with the most fitted rows."""
        return int(np.bincount(true_classes(self.experiment.objective.targets)).argmax())

    def accuracies(self, counts: Indices) -> tuple[float, float]:
        """The accuracy of a confusion matrix, and that of always guessing the commonest class."""
        return counts.trace() / counts.sum(), counts[self.commonest].sum() / counts.sum()

    def class_scores(self, counts: Indices, panel: str = "data") -> list[Readout]:
        """The accuracy, beside the title of `panel`, and what to compare it with."""
        (accuracy, guessed), commonest = self.accuracies(counts), self.names[self.commonest]
        return [
            Readout(
                f"{self.kind} accuracy",
                f"{accuracy:.1%}",
                "The fraction of the data points whose predicted class is correct.",
                panel=panel,
                key="accuracy",
            ),
            self._count,
            Readout(
                f"accuracy of always predicting {commonest}",
                f"{guessed:.1%}",
                "This is the most common class in the training data. Always predicting it ignores "
                "the features.",
                key=f"always guessing {commonest}",
            ),
        ]

    def lowest_recall(self) -> Readout:
        """The recall of the class that is missed most often."""
        correct, sizes = self.confusion.diagonal(), self.confusion.sum(axis=1)
        worst = int(np.where(sizes > 0, correct / np.maximum(sizes, 1), 2).argmin())
        return Readout(
            f"recall of {self.names[worst]}",
            f"{correct[worst]:,} of {sizes[worst]:,}",
            "How many data points of this class are predicted correctly. No class has a lower "
            "recall.",
        )

    def board(self, counts: Indices, caption: str = "") -> Board:
        """The confusion matrix."""
        return Board(
            "confusion",
            f"Confusion matrix of the {self.kind} data",
            columns=["true ↓, predicted →", *self.names],
            rows=[
                [name, *(f"{count:,}" for count in row)]
                for name, row in zip(self.names, counts.tolist(), strict=True)
            ],
            caption="Each row is a true class, and each column is a predicted class. "
            f"{caption}".strip(),
        )
