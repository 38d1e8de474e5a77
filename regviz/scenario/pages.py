"""Every page and tab of the app. What one tab shows is called a view."""

from dataclasses import KW_ONLY, dataclass

from regviz.scenario.settings import in_section


@dataclass(frozen=True)
class Tab:
    """All that the rest of the app knows about a view."""

    title: str
    module: str  # in regviz.figures. Its `scene(experiment)` draws the view.
    question: str  # that the view answers
    uses: frozenset[str]  # the sidebar's settings that can change what it shows
    _: KW_ONLY
    staged: tuple[str, ...] = ()  # those of them for which it has controls of its own
    needs: str | None = None  # a model with the kind of label that it needs
    needs_noise: bool = False  # it is offered only for models that add noise to their score
    keeps: tuple[str, ...] = ()  # settings of which it has its own values, apart from other views
    images: str = ""  # the module in regviz.figures.images that draws it for images, if any
    draws: int = 1  # how many draws of the data it shows, all of which "New labels" replaces


DATA, MODEL, DESCENT = map(in_section, ("Data", "Model", "Descent"))
PENALTY = ("l2", "l1", "reference", "penalize_intercept")
FIT = DATA | MODEL
PLAIN_FIT = FIT - {"l2", "l1", "penalize_intercept"}
SIMULATION = DATA - {"holdout"} | {"model"}


def _softmax(title: str, question: str, ignores: str, *staged: str) -> Tab:
    module, uses = f"redundancy.{title.lower()}", FIT - {ignores}
    return Tab(title, module, question, uses, staged=staged, needs="softmax", keeps=PENALTY)


def _noise(title: str, module: str, question: str, *staged: str) -> Tab:
    return Tab(title, f"noise.{module}", question, SIMULATION, staged=staged, needs_noise=True)


# In teaching order.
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
        "making": _noise("Making labels", "making", "Where do labels come from?"),
        "probe": _noise("Probe", "probe", "What does the noise do at one place?"),
        "repeats": Tab(
            "Repeat it", "noise.repeats", "How far off can a fit be?", SIMULATION, draws=300
        ),
        "scale": _noise("Noise scale", "scale", "What can a fit recover?", "noise"),
    },
    "likelihood": {
        "hand": Tab(
            "By hand", "likelihood.by_hand", "Which model makes these labels likely?", PLAIN_FIT
        ),
        "derivation": Tab("Derivation", "likelihood.derivation", "Why this loss?", PLAIN_FIT),
        "entropy": Tab("Cross-entropy", "likelihood.entropy", "Why cross-entropy?", frozenset()),
        "outlier": Tab(
            "Outlier", "likelihood.outlier", "What if the noise is wilder?",
            SIMULATION - {"model"}, needs="linear", needs_noise=True,
        ),
        "prior": Tab("Prior", "likelihood.prior", "What is a penalty?", FIT, staged=("l2", "l1")),
    },
    "": {
        "descend": Tab(
            "Descend", "descend", "How does gradient descent find the fit?", FIT | DESCENT,
            images="descend",
        )
    },
    "redundancy": {
        "scores": Tab(
            "Scores", "redundancy.scores", "How do scores become probabilities?", frozenset(),
            needs="softmax",
        ),
        "shift": Tab(
            "Shift", "redundancy.shift", "Why has softmax many equally good answers?", FIT,
            needs="softmax", images="shift",
        ),
        "valley": _softmax("Valley", "Where do different starts end?", "reference", "l2", "l1"),
        "hessian": _softmax("Hessian", "In how many directions is it flat?", "l1", *PENALTY),
        "reference": _softmax(
            "Reference", "Does it matter which class is pinned?", "l1", "l2", "reference"
        ),
    },
    "data": {
        "report": Tab(
            "Fit", "data", "What does this table give?", FIT, staged=("degree", "holdout"),
            images="report",
        ),
        "predict": Tab(
            "Predict", "data.predict", "What does the model say of a new case?", FIT,
            images="predict",
        ),
        "threshold": Tab(
            "Threshold", "data.threshold", "Where should the cut-off be?", FIT, needs="logistic"
        ),
        "complexity": Tab("Complexity", "data.complexity", "How closely should it fit?", FIT),
    },
}  # fmt: skip
# The tab that a page opens on, if it is not the first.
OPENING_TABS = {"redundancy": "shift"}
