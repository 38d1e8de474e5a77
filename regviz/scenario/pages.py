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
# Page → tab. The keys are in links, and each page opens on its first tab.
PAGES: dict[str, dict[str, Tab]] = {
    "noise": {
        "making": Tab("Making labels", "noise.making", "Where do labels come from?"),
        "probe": Tab("Probe", "noise.probe", "What does the noise do at one place?"),
        "repeats": Tab("Repeat it", "noise.scatter", "How far off can a fit be?", draws=300),
        "scale": Tab("Noise scale", "noise.scale", "What can a fit recover?", owns=("noise",)),
    },
    "likelihood": {
        "hand": Tab("By hand", "likelihood.by_hand", "Which model makes these labels likely?"),
        "peak": Tab("Peak and pit", "likelihood.peak", "Is the likeliest model the best fit?"),
        "derivation": Tab("Derivation", "likelihood.derivation", "Why this loss?"),
        "entropy": Tab(
            "Cross-entropy", "likelihood.entropy", "Why cross-entropy?", needs="logistic"
        ),
        "point": Tab("One point", "likelihood.one_point", "What does one row cost?"),
        "signs": Tab(
            "Labels ±1", "likelihood.signs", "Does the labels' coding matter?", needs="logistic"
        ),
        "squares": Tab(
            "Why not squares?", "likelihood.squares", "Why not squared error for classes?"
        ),
        "outlier": Tab(
            "Other noise", "likelihood.outlier", "What if the noise is wilder?", needs="linear"
        ),
        "prior": Tab("Prior", "likelihood.prior", "What is a penalty?", owns=("l2", "l1")),
    },
    "": {"descend": Tab("Descend", "descend", "How does gradient descent find the fit?")},
    "redundancy": {
        "shift": _softmax("Shift", "shift", "Why has softmax many equally good answers?"),
        "valley": _softmax("Valley", "valley", "Where do different starts end?", *_PENALTY),
        "reference": _softmax(
            "Reference class", "reference", "Does it matter which class is pinned?", *_PENALTY
        ),
        "scores": _softmax("Scores", "scores", "How do scores become probabilities?"),
        "overflow": _softmax("Overflow", "overflow", "Can scores be too large?"),
        "hessian": _softmax("Hessian", "hessian", "In how many directions is it flat?", *_PENALTY),
        "newton": _softmax("Newton", "singular", "What does Newton do on the flat?", *_PENALTY),
        "picks": _softmax(
            "L2 or L1", "picks", "Which answer does a penalty pick?", *_PENALTY, "psi"
        ),
        "binary": _softmax("Binary fits", "binary", "Is softmax many logistic fits?", *_PENALTY),
    },
    "data": {
        "report": Tab("Fit", "data", "What does this table give?", owns=("degree",)),
        "predict": Tab("Predict", "data.predict", "What does the model say of a new case?"),
        "threshold": Tab(
            "Threshold", "data.threshold", "Where should the cut-off be?", needs="logistic"
        ),
        "complexity": Tab("Complexity", "data.complexity", "How closely should it fit?"),
    },
}


def chosen(page: str, tab: str | None) -> str:
    """The key of the tab that is shown."""
    return tab if tab in PAGES[page] else next(iter(PAGES[page]))
