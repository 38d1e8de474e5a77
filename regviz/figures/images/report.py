"""The fit to images: its templates and its confusion matrix."""

from dataclasses import replace

import numpy as np

from regviz.experiment import Experiment
from regviz.figures import look
from regviz.figures.controls import control
from regviz.figures.data.evaluation import Evaluation
from regviz.figures.images import gallery
from regviz.figures.scene import Advice, Readout, Scene
from regviz.tables import digits


def scene(experiment: Experiment) -> Scene:
    """A picture of the weights says more than a table of them, which the download has."""
    shown = experiment.with_optimum
    weights, evaluation = shown.solution.weights, Evaluation.of(shown)
    loss = float(experiment.objective.loss(weights))
    table = evaluation.board(evaluation.confusion, digits.CREDIT)
    names = [str(label) for label in experiment.problem.classes]
    rows = [[name, *row[1:]] for name, row in zip(names, table.rows, strict=True)]
    about = "The mean loss over the training data, without the regularization penalty."
    return Scene(
        [
            gallery.templates(experiment, weights, gallery.full_shade(weights)),
            replace(table, columns=[table.columns[0], *names], rows=rows),
        ],
        summary=[
            "Softmax has one weight for each pixel and class, so the weights of a class form an "
            "image.",
            Advice(" Raise the L2 penalty, and these images look more like the digits.", "l2"),
        ],
        controls=[control(shown, "l2"), control(experiment, "holdout")],
        readouts=[
            Readout("training loss", look.number(loss), about),
            *evaluation.class_scores(evaluation.confusion, "templates"),
            evaluation.lowest_recall(),
        ],
        notes=gallery.fit_notes(experiment, instead=True),
        losses=np.array([shown.solution.value]),
    )
