"""Runs from Python on the stage, in a notebook's cell."""

import html
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from regviz.core.checks import plural
from regviz.core.descent.trajectory import Trajectory
from regviz.experiment.from_trajectories import runs_of
from regviz.figures import descend
from regviz.figures.images import descend as on_images
from regviz.stage import offline


@dataclass(frozen=True, repr=False)
class Playback:
    """A web page that plays with no server and no network. A notebook shows it by itself."""

    _page: bytes
    _count: int

    def save(self, path: str | PathLike[str]) -> None:
        """Write it as one HTML file."""
        Path(path).write_bytes(self._page)

    def __repr__(self) -> str:
        return (
            f'<{plural(self._count, "run")} to play in a trusted notebook, or to .save("run.html")>'
        )

    def _repr_html_(self) -> str:
        # A frame keeps each cell's styles, keys and Plotly apart from the notebook's.
        return (
            '<iframe title="regviz" style="width: 100%; height: 780px; border: 0" '
            f'srcdoc="{html.escape(self._page.decode())}"></iframe>'
        )


def show(*runs: Trajectory | list[Trajectory] | tuple[Trajectory, ...]) -> Playback:
    """Play up to five runs on the same data, model and penalty. The first is drawn on the data."""
    given = [run for each in runs for run in (each if isinstance(each, list | tuple) else [each])]
    shown = runs_of(given)
    problem = shown.experiment.problem
    images = (
        problem.data.image_shape and problem.design.degree == 1 and problem.objective.shape[0] > 1
    )
    scene = (on_images if images else descend).of_runs(shown)
    # A notebook stores every cell's output, and these simple formulas do without their font.
    return Playback(offline.page(scene, 0, with_font=False), len(given))
