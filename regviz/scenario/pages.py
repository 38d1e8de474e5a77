"""Every page and tab of the app. What one tab shows is called a view."""

from dataclasses import KW_ONLY, dataclass

from regviz.scenario.settings import in_section


@dataclass(frozen=True)
class Tab:
    """All that the rest of the app knows about a view."""

    title: str
    module: str  # in regviz.figures. Its `scene(experiment)` draws the view.
    heading: str
    uses: frozenset[str]  # the sidebar's settings that can change what it shows
    _: KW_ONLY
    staged: tuple[str, ...] = ()  # those of them for which it has controls of its own
    needs: str | None = None  # a model with the kind of label that it needs
    needs_noise: bool = False  # it is offered only for models that add noise to their score
    keeps: tuple[str, ...] = ()  # settings of which it has its own values, apart from other views
    images: str = ""  # the module in regviz.figures.images that draws it for images, if any
    draws: int = 1  # how many draws of the data it shows, all of which "New labels" replaces

    @property
    def explained_in(self) -> str:
        """The chapter and the anchor of the section that explains it."""
        return SECTIONS[self.module]


SECTIONS = {
    "noise.making": "loss#noise",
    "noise.probe": "loss#sigmoid",
    "noise.repeats": "loss#noise",
    "noise.scale": "loss#sigmoid",
    "likelihood.by_hand": "loss#likelihood",
    "likelihood.derivation": "loss#squared-error",
    "likelihood.entropy": "loss#cross-entropy",
    "likelihood.outlier": "loss#other-noise",
    "likelihood.prior": "descent#separable",
    "descend": "descent#surface",
    "redundancy.scores": "softmax#softmax",
    "redundancy.shift": "softmax#shift",
    "redundancy.valley": "softmax#valley",
    "redundancy.hessian": "softmax#hessian",
    "redundancy.reference": "softmax#reference",
    "data": "loss#likelihood",
    "data.predict": "loss#noise",
    "data.threshold": "loss#sigmoid",
    "data.complexity": "descent#separable",
}
DATA, MODEL, DESCENT = map(in_section, ("Data", "Model", "Descent"))
PENALTY = ("l2", "l1", "reference", "penalize_intercept")
FIT = DATA | MODEL
PLAIN_FIT = FIT - {"l2", "l1", "penalize_intercept"}
SIMULATION = DATA - {"holdout"} | {"model"}


def _softmax(title: str, module: str, heading: str, ignores: str, *staged: str) -> Tab:
    module, uses = f"redundancy.{module}", FIT - {ignores}
    return Tab(title, module, heading, uses, staged=staged, needs="softmax", keeps=PENALTY)


def _noise(title: str, module: str, heading: str, *staged: str) -> Tab:
    return Tab(title, f"noise.{module}", heading, SIMULATION, staged=staged, needs_noise=True)


# Each page's path and title, in teaching order.
TITLES = {
    "lessons": "Learn",
    "noise": "Noise",
    "likelihood": "Likelihood",
    "": "Gradient descent",
    "redundancy": "Softmax redundancy",
    "data": "Your data",
}
# Page → tab. The keys are in links.
PAGES: dict[str, dict[str, Tab]] = {
    "noise": {
        "making": _noise("Making labels", "making", "How does noise turn a score into a label?"),
        "probe": _noise("At one point", "probe", "How likely is each label at one point?"),
        "repeats": Tab(
            "Many samples", "noise.repeats", "How much does a fit change with new noise?",
            SIMULATION, draws=300,
        ),
        "scale": _noise(
            "Noise scale", "scale", "How does the size of the noise affect the fit?", "noise"
        ),
    },
    "likelihood": {
        "hand": Tab(
            "Maximum likelihood", "likelihood.by_hand",
            "Which weights make the data most likely?", PLAIN_FIT,
        ),
        "derivation": Tab(
            "Derivation", "likelihood.derivation", "How does the noise give the loss?", PLAIN_FIT
        ),
        "entropy": Tab(
            "Cross-entropy", "likelihood.entropy", "Why do classifiers use cross-entropy?",
            frozenset(),
        ),
        "outlier": Tab(
            "Outliers", "likelihood.outlier", "How does one outlier change the fit?",
            SIMULATION - {"model"}, needs="linear", needs_noise=True,
        ),
        "prior": Tab(
            "Regularization", "likelihood.prior", "Why is regularization the same as a prior?", FIT,
            staged=("l2", "l1"),
        ),
    },
    "": {
        "descend": Tab(
            "Gradient descent", "descend", "Watch gradient descent fit a model", FIT | DESCENT,
            images="descend",
        )
    },
    "redundancy": {
        "scores": Tab(
            "Scores", "redundancy.scores", "How does softmax turn scores into probabilities?",
            frozenset(), needs="softmax",
        ),
        "shift": Tab(
            "Shift", "redundancy.shift",
            "Why do different softmax weights give the same predictions?", FIT,
            needs="softmax", images="shift",
        ),
        "valley": _softmax(
            "Many minima", "valley", "Do different starting weights reach the same minimum?",
            "reference", "l2", "l1",
        ),
        "hessian": _softmax(
            "Hessian", "hessian", "In how many directions is the loss flat?", "l1", *PENALTY
        ),
        "reference": _softmax(
            "Reference class", "reference", "Does the choice of reference class matter?",
            "l1", "l2", "reference",
        ),
    },
    "data": {
        "report": Tab(
            "Fit", "data", "Fit a model to a table", FIT, staged=("degree", "holdout"),
            images="report",
        ),
        "predict": Tab(
            "Predict", "data.predict", "What does the model predict for a new data point?", FIT,
            images="predict",
        ),
        "threshold": Tab(
            "Threshold", "data.threshold", "Where should the decision threshold be?", FIT,
            needs="logistic",
        ),
        "complexity": Tab(
            "Overfitting", "data.complexity", "How closely should the model fit the data?", FIT
        ),
    },
}  # fmt: skip
# The tab that a page opens on, if it is not the first.
OPENING_TABS = {"redundancy": "shift"}
