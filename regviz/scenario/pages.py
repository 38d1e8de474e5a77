"""Every view of the app, and all that the rest of the app knows about it."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Tab:
    """One view."""

    title: str
    module: str  # in regviz.figures. Its `scene(task)` draws the view.
    _: KW_ONLY
    needs: str | None = None  # a model whose kind of label the view insists on
    owns: tuple[str, ...] = ()  # the sidebar's settings that it stages or ignores


def _softmax(title: str, module: str, *owns: str) -> Tab:
    return Tab(title, f"redundancy.{module}", needs="softmax", owns=owns)


# Page → tab. The keys are in links, and each page opens on its first tab.
PAGES: dict[str, dict[str, Tab]] = {
    "": {"descend": Tab("Descend", "descend")},
    "noise": {
        "making": Tab("Making labels", "noise.making"),
        "probe": Tab("Probe", "noise.probe"),
        "repeats": Tab("Repeat it", "noise.scatter"),
        "scale": Tab("Noise scale", "noise.scale", owns=("noise",)),
    },
    "likelihood": {
        "hand": Tab("By hand", "likelihood.by_hand"),
        "peak": Tab("Peak and pit", "likelihood.peak"),
        "derivation": Tab("Derivation", "likelihood.derivation"),
        "point": Tab("One point", "likelihood.one_point"),
        "signs": Tab("Labels ±1", "likelihood.signs", needs="logistic"),
        "squares": Tab("Why not squares?", "likelihood.squares"),
        "outlier": Tab("Other noise", "likelihood.outlier", needs="linear"),
        "prior": Tab("Prior", "likelihood.prior", owns=("l2", "l1")),
    },
    "redundancy": {
        "shift": _softmax("Shift", "shift"),
        "valley": _softmax("Valley", "valley", "l2", "l1", "reference"),
        "hessian": _softmax("Hessian", "hessian", "l2", "l1", "reference", "penalize_intercept"),
        "newton": _softmax("Newton", "singular", "l2", "l1", "penalize_intercept"),
        "reference": _softmax("Reference class", "reference", "l2", "l1", "reference"),
        "picks": _softmax("L2 or L1", "picks", "l2", "l1", "reference"),
        "binary": _softmax("Binary fits", "binary", "l2", "l1", "reference"),
    },
    "data": {"report": Tab("Fit", "data", owns=("degree",))},
}


def chosen(page: str, tab: str | None) -> str:
    """The key of the tab that is shown."""
    return tab if tab in PAGES[page] else next(iter(PAGES[page]))
