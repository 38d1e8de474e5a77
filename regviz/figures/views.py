"""Every view of the app: page → tab → the function that makes its scene."""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.experiment import Experiment
from regviz.figures import descend
from regviz.figures.likelihood import by_hand, derivation, one_point, outlier, peak, signs, squares
from regviz.figures.noise import making, probe, repeats, scale
from regviz.figures.redundancy import shift
from regviz.figures.scene import Scene


@dataclass(frozen=True)
class Tab:
    """One view. `owns` names the sidebar's settings that it puts on the stage instead."""

    title: str
    scene: Callable[[Experiment], Scene]
    owns: tuple[str, ...] = ()


# The keys are in links. Each page opens on its first tab.
VIEWS: dict[str, dict[str, Tab]] = {
    "": {"descend": Tab("Descend", descend.scene)},
    "noise": {
        "making": Tab("Making labels", making.scene),
        "probe": Tab("Probe", probe.scene),
        "repeats": Tab("Repeat it", repeats.scene),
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
    },
    "redundancy": {"shift": Tab("Shift", shift.scene)},
}


def chosen(page: str, tab: str | None) -> str:
    """The key of the tab that is shown."""
    return tab if tab in VIEWS[page] else next(iter(VIEWS[page]))
