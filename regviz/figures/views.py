"""Every view of the app: page → tab → the function that makes its scene."""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.experiment import Experiment
from regviz.figures import descend
from regviz.figures.data import drawing, report
from regviz.figures.likelihood import (
    by_hand,
    derivation,
    one_point,
    outlier,
    peak,
    prior,
    signs,
    squares,
)
from regviz.figures.noise import making, probe, scale, scatter
from regviz.figures.redundancy import binary, hessian, picks, reference, shift, singular, valley
from regviz.figures.scene import Scene


@dataclass(frozen=True)
class Tab:
    """One view. `owns` names the sidebar's settings that it stages or ignores."""

    title: str
    scene: Callable[[Experiment], Scene]
    owns: tuple[str, ...] = ()


def _data(experiment: Experiment) -> Scene:
    drawn = experiment.scenario.data.source == "drawn"
    return drawing.scene(experiment) if drawn else report.scene(experiment)


# The keys are in links. Each page opens on its first tab.
VIEWS: dict[str, dict[str, Tab]] = {
    "": {"descend": Tab("Descend", descend.scene)},
    "noise": {
        "making": Tab("Making labels", making.scene),
        "probe": Tab("Probe", probe.scene),
        "repeats": Tab("Repeat it", scatter.scene),
        "scale": Tab("Noise scale", scale.scene, ("noise",)),
    },
    "likelihood": {
        "hand": Tab("By hand", by_hand.scene),
        "peak": Tab("Peak and pit", peak.scene),
        "derivation": Tab("Derivation", derivation.scene),
        "point": Tab("One point", one_point.scene),
        "signs": Tab("Labels ±1", signs.scene),
        "squares": Tab("Why not squares?", squares.scene),
        "outlier": Tab("Other noise", outlier.scene),
        "prior": Tab("Prior", prior.scene, ("l2", "l1")),
    },
    "redundancy": {
        "shift": Tab("Shift", shift.scene),
        "valley": Tab("Valley", valley.scene, ("l2", "l1", "reference")),
        "hessian": Tab("Hessian", hessian.scene, ("l2", "l1", "reference", "penalize_intercept")),
        "newton": Tab("Newton", singular.scene, ("l2", "l1", "penalize_intercept")),
        "reference": Tab("Reference class", reference.scene, ("l2", "l1", "reference")),
        "picks": Tab("L2 or L1", picks.scene, ("l2", "l1", "reference")),
        "binary": Tab("Binary fits", binary.scene, ("l2", "l1", "reference")),
    },
    "data": {"report": Tab("Fit", _data, ("degree",))},
}


def chosen(page: str, tab: str | None) -> str:
    """The key of the tab that is shown."""
    return tab if tab in VIEWS[page] else next(iter(VIEWS[page]))
