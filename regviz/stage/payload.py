"""A scene as the JSON that the stage reads. Arrays travel as base64, where NaN is safe."""

import base64
import json
import zlib
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from regviz.figures.scene import Chart, Live, Mark, Only, Scene


def encode(scene: Scene, **envelope: Any) -> str:
    """The scene, inside whatever else the stage needs to know."""
    return _dumps({"scene": scene, **envelope})


def _dumps(value: Any) -> str:
    return json.dumps(value, default=_plain, allow_nan=False, separators=(",", ":"))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return _packed(value)
    if isinstance(value, np.generic):
        return value.item()
    if not is_dataclass(value):
        raise TypeError(f"A scene cannot hold {value!r}.")
    fields = dict(vars(value))
    if isinstance(value, Mark):
        fields |= {name: _packed(fields[name]) for name in "xyz" if fields[name] is not None}
    elif isinstance(value, Live):
        fields["values"] = _packed(value.values)
    elif isinstance(value, Only):
        fields["steps"] = _packed(value.steps)
    elif isinstance(value, Chart):
        # The browser calls Plotly only when the layout or this digest has changed.
        fields["digest"] = zlib.crc32(_dumps(value.figure["data"]).encode())
    elif isinstance(value, Scene):
        del fields["actions"]
        fields["losses"] = None if value.losses is None else _packed(value.losses, exact=True)
    return fields


def _packed(values: Any, exact: bool = False) -> dict[str, Any]:
    array = np.asarray(values, dtype=float)
    dtype = "f8"
    if array.size > 32 and not exact:
        # Single precision halves the size, unless the values lie far from zero or far out.
        low, high = np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)
        size = max(-low, high)
        if not size > 0 or (1e-20 < size < 1e20 and (high == low or size < 1000 * (high - low))):
            dtype = "f4"
    data = base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode()
    return {"dtype": dtype, "bdata": data, "columns": array.shape[1] if array.ndim == 2 else 0}
