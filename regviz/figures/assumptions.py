"""One sentence on the noise that a model assumes, and the loss that follows from it."""

from regviz.core.models.family import Kind, latent
from regviz.figures.maths import typeset
from regviz.figures.scene import Text
from regviz.scenario import Scenario
from regviz.scenario.settings import NOISE_NAMES

LOSS_NAMES = {
    "linear": "squared error",
    "laplace": "absolute error",
    "huber": "Huber loss",
    "poisson": "Poisson loss",
}
HOW_LABELS_ARISE = {
    Kind.NUMBER: r"$y = w·x + ε$",
    Kind.TWO_CLASSES: r"the label is 1 when $w·x + ε ≥ 0$",
    Kind.MANY_CLASSES: r"the class with the largest $wₖ·x + εₖ$ wins",
}


def noise_and_loss(scenario: Scenario) -> Text:
    """It also says so if simulated data has another noise."""
    family = scenario.family
    loss = LOSS_NAMES.get(family.key, "cross-entropy")
    if not family.adds_noise:
        assumed = f"each label has a {family.title} distribution with mean $\\exp(w·x)$"
        return typeset(
            f"The model assumes that {assumed}. Maximum likelihood then gives the {loss}."
        )
    noise = latent(family).noise.key
    words = (
        f"The model assumes that {HOW_LABELS_ARISE[family.kind]}, with {NOISE_NAMES[noise]} "
        f"noise $ε$. Maximum likelihood then gives the {loss} as the loss."
    )
    if scenario.data.source == "simulated" and scenario.errors.key != noise:
        words += f" This data was generated with {NOISE_NAMES[scenario.errors.key]} noise instead."
    return typeset(words)
