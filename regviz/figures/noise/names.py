"""The standard names of the noise distributions."""

from regviz.core.models.noise import Noise

WITH_PARAMETERS = {
    "logistic": "Logistic(0, 1)",
    "gumbel": "Gumbel(0, 1)",
    "laplace": "Laplace(0, 1)",
    "student": "heavy-tailed (Student's t)",
}


def noise_name(noise: Noise) -> str:
    """Such as "Gaussian noise" or "Logistic(0, 1) noise"."""
    return f"{WITH_PARAMETERS.get(noise.key, noise.title)} noise"
