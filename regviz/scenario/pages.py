"""Every view of the app, and all that the rest of the app knows about it."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Tab:
    """One view."""

    title: str
    module: str  # in regviz.figures. Its `scene(task)` draws the view.
    question: str  # that the view answers
    _: KW_ONLY
    needs: str | None = None  # a model whose kind of label the view insists on
    owns: tuple[str, ...] = ()  # the sidebar's settings that it stages or ignores
    keeps: tuple[str, ...] = ()  # settings of which it has its own values, apart from other views
    has_data: bool = True  # or else it shows one made-up row, under a model of its own
    draws: int = 1  # how many draws of the data it shows, all of which "New labels" replaces


def _softmax(title: str, module: str, question: str, *own: str) -> Tab:
    return Tab(title, f"redundancy.{module}", question, needs="softmax", owns=own, keeps=own)


_PENALTY = ("l2", "l1", "reference", "penalize_intercept")
# In the order of the chain.
TITLES = {
    "lessons": "Lessons",
    "noise": "Noise",
    "likelihood": "Likelihood",
    "": "Descend",
    "redundancy": "Redundancy",
    "data": "Data",
}
# Page → tab. The keys are in links.
PAGES: dict[str, dict[str, Tab]] = {
    "noise": {
        "making": Tab("Making labels", "noise.making", "Where do labels come from?"),
        "probe": Tab("Probe", "noise.probe", "What does the noise do at one place?"),
        "repeats": Tab("Repeat it", "noise.scatter", "How far off can a fit be?", draws=300),
        "scale": Tab("Noise scale", "noise.scale", "What can a fit recover?", owns=("noise",)),
    },
    "likelihood": {
        "hand": Tab("By hand", "likelihood.by_hand", "Which model makes these labels likely?"),
        "derivation": Tab("Derivation", "likelihood.derivation", "Why this loss?"),
        "entropy": Tab("Cross-entropy", "likelihood.entropy", "Why cross-entropy?", has_data=False),
        "outlier": Tab(
            "Outlier", "likelihood.outlier", "What if the noise is wilder?", needs="linear"
        ),
        "prior": Tab("Prior", "likelihood.prior", "What is a penalty?", owns=("l2", "l1")),
    },
    "": {"descend": Tab("Descend", "descend", "How does gradient descent find the fit?")},
    "redundancy": {
        "scores": _softmax("Scores", "scores", "How do scores become probabilities?"),
        "shift": _softmax("Shift", "shift", "Why has softmax many equally good answers?"),
        "valley": _softmax("Valley", "valley", "Where do different starts end?", *_PENALTY),
        "hessian": _softmax("Hessian", "hessian", "In how many directions is it flat?", *_PENALTY),
        "reference": _softmax(
            "Reference", "reference", "Does it matter which class is pinned?", *_PENALTY
        ),
    },
    "data": {
        "report": Tab("Fit", "data", "What does this table give?", owns=("degree", "holdout")),
        "predict": Tab("Predict", "data.predict", "What does the model say of a new case?"),
        "threshold": Tab(
            "Threshold", "data.threshold", "Where should the cut-off be?", needs="logistic"
        ),
        "complexity": Tab("Complexity", "data.complexity", "How closely should it fit?"),
    },
}
# The tab that a page opens on, if it is not the first.
OPENING_TABS = {"redundancy": "shift"}


def chosen(page: str, tab: str | None) -> str:
    """The key of the tab that is shown."""
    return tab if tab in PAGES[page] else OPENING_TABS.get(page, next(iter(PAGES[page])))
