"""A column of labels, read as numbers or as classes."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.core import checks
from regviz.core.arrays import Array, Indices
from regviz.core.checks import MAX_CLASSES, InputError, listing

Label = int | float | str
Labels = NDArray[Any]


def as_numbers(labels: Labels, name: str, model: str) -> Array:
    """The labels of the column `name` as floats."""
    if labels.dtype.kind in "UT":
        words = (str(label) for label in labels if not math.isfinite(_by_value(label)[0]))
        if (word := next(words, None)) is not None:
            few = len(np.unique(labels)) <= MAX_CLASSES
            cure = (
                "Use logistic or softmax regression"
                if few
                else "Remove the text, or choose another target"
            )
            raise InputError(
                f"{model} regression needs a number as its target, but {name} holds text such as "
                f"{word!r}. {cure}."
            )
    return checks.numbers(labels, name)


def sorted_classes(labels: Labels, name: str, model: str, only_two: bool = False) -> list[Label]:
    """The classes that occur, numbers by value."""
    values, n = np.unique(labels).tolist(), len(labels)
    counted = ""
    if only_two and labels.dtype.kind in "iuf" and all(v >= 0 and v == int(v) for v in values):
        counted = (
            f" If {name} counts successes, name the column that holds the number of trials. Use "
            "“Number of trials” on the “Your data” page, or trials= in read_table."
        )
    if len(values) > MAX_CLASSES or len(values) == n > 6:
        raise InputError(
            f"{name} has {len(values):,} distinct values in {n:,} rows, so it looks like an "
            f"identifier or a numeric response. A target can have at most {MAX_CLASSES} classes. "
            f"Choose another target, or use linear regression to predict a number.{counted}"
        )
    classes = by_value(values)
    if len(classes) == 1:
        raise InputError(
            f"{name} has only one class, {classes[0]}. {model} regression needs at least two "
            "classes. Add data points of another class, or choose other data."
        )
    if only_two and len(classes) > 2:
        raise InputError(
            f"{name} has {len(classes)} classes ({listing(classes)}), but {model.lower()} "
            "regression needs exactly two. Use softmax regression for more than two "
            f"classes.{counted}"
        )
    return classes


def by_value(labels: list[Label]) -> list[Label]:
    """The labels in order: numbers by value, and then text."""
    return sorted(map(_tidy, labels), key=_by_value)


def true_classes(targets: Array) -> Indices:
    """Each row's place among the sorted classes."""
    return np.asarray(targets[0] if len(targets) == 1 else targets.argmax(axis=0), dtype=np.intp)


def predicted_classes(scores: Array) -> Indices:
    """The most probable class, `(..., n)`. With two classes, the second when z ≥ 0."""
    if scores.shape[-2] == 1:
        return (scores[..., 0, :] >= 0).astype(np.intp)
    best, top = np.zeros(scores[..., 0, :].shape, dtype=np.uint8), scores[..., 0, :]
    for k in range(1, scores.shape[-2]):  # many times faster than argmax over a short axis
        np.maximum(best, (scores[..., k, :] > top) * np.uint8(k), out=best)
        top = np.maximum(top, scores[..., k, :])
    return best.astype(np.intp)


def _tidy(label: Label) -> Label:
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _by_value(label: Label) -> tuple[float, str]:
    try:
        value = float(label)
    except ValueError:
        value = math.inf
    return (value if math.isfinite(value) else math.inf, str(label))
