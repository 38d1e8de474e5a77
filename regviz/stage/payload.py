"""A scene as the JSON that the stage reads. Arrays travel as base64, where NaN is safe."""

import base64
import json
import zlib
from dataclasses import is_dataclass
from functools import partial
from typing import Any

import numpy as np

from regviz.core.arrays import Indices
from regviz.figures.scene import Advice, Banner, Board, Chart, Live, Mark, Math, Only, Scene


def encode(scene: Scene, **envelope: Any) -> str:
    """The scene, inside whatever else the stage needs to know."""
    return enclosed(to_json(scene), **envelope)


def to_json(scene: Scene) -> str:
    """The scene alone."""
    return _dumps(scene)


def enclosed(scene: str, **envelope: Any) -> str:
    """`encode`, for a scene that is JSON already."""
    return f"{_dumps(envelope | {'scene': 0})[:-2]}{scene}}}"


class Pool:
    """Many scenes, each whole or at a few of its steps. A part that they share is written once."""

    def __init__(self) -> None:
        self.parts: dict[str, int] = {}

    def add(self, scene: Scene, steps: Indices | None = None) -> int:
        """The scene's place in the pool."""
        thinned = {} if steps is None else {"steps": steps.tolist()}
        return self._placed(_plain(scene, steps) | thinned, steps)["ref"]

    def encode(self) -> str:
        """A list of the parts, in which {"ref": place} stands for another."""
        return f"[{','.join(self.parts)}]"

    def _placed(self, fields: Any, steps: Indices | None) -> dict[str, int]:
        text = _dumps(fields, partial(self._part, steps))
        return {"ref": self.parts.setdefault(text, len(self.parts))}

    def _part(self, steps: Indices | None, value: Any) -> Any:
        fields = _plain(value, steps)
        if isinstance(value, Chart):
            fields["figure"] = self._placed(value.figure, steps)
        shared = isinstance(value, Mark | Chart | Board | Banner | Math)
        return self._placed(fields, steps) if shared else fields


def _plain(value: Any, steps: Indices | None = None) -> Any:
    """Given `steps`, what moves is written for those alone."""
    if isinstance(value, np.ndarray):
        return _packed(value)
    if isinstance(value, np.generic):
        return value.item()
    if not is_dataclass(value):
        raise TypeError(f"A scene cannot hold {value!r}.")
    if isinstance(value, Advice):
        return value.text
    fields = dict(vars(value))
    if isinstance(value, Mark):
        fields |= _coordinates(value, steps)
    elif isinstance(value, Live):
        fields["values"] = _packed(value.values, steps)
    elif isinstance(value, Only):
        fields["steps"] = _packed(value.steps, steps)
    elif isinstance(value, Chart):
        # The browser calls Plotly only when the layout or this digest has changed.
        fields["digest"] = zlib.crc32(_dumps(value.figure["data"]).encode())
    elif isinstance(value, Scene):
        del fields["actions"], fields["models"]
        fields["losses"] = None if value.losses is None else _packed(value.losses, steps, "f8")
    return fields


def _coordinates(mark: Mark, steps: Indices | None) -> dict[str, Any]:
    rows, fields = steps, dict[str, Any]()
    if steps is not None and mark.keyframes is not None:
        rows, fields["keyframes"] = np.searchsorted(mark.keyframes, steps, "right") - 1, None
    for name in "xyz":
        if (values := getattr(mark, name)) is not None:
            pixels = mark.kind == "images" and name == "z"
            values = np.round(127 * np.clip(values, -1, 1)) if pixels else values
            fields[name] = _packed(
                values, rows if np.ndim(values) == 2 else None, "i1" if pixels else ""
            )
    return fields


def _dumps(value: Any, default: Any = _plain) -> str:
    return json.dumps(value, default=default, allow_nan=False, separators=(",", ":"))


def _packed(values: Any, rows: Indices | None = None, dtype: str = "") -> dict[str, Any]:
    array = np.asarray(values, dtype=float)
    if array.size > 32 and not dtype:
        # Single precision halves the size, unless the values lie far from zero or far out.
        low, high = np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)
        size = max(-low, high)
        if not size > 0 or (1e-20 < size < 1e20 and (high == low or size < 1000 * (high - low))):
            dtype = "f4"
    dtype = dtype or "f8"
    packed: dict[str, Any] = {"dtype": dtype, "columns": array.shape[1] if array.ndim == 2 else 0}
    if rows is not None and len(array) > 1:
        array, packed["thinned"] = array[np.minimum(rows, len(array) - 1)], True
    return packed | {"bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode()}
