import numpy as np
import pytest

import regviz
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind

TRUTH = np.array([[0.5, 1.5, -1.0], [-0.3, 0.2, 0.8], [0.1, -1.0, 0.3]])


@pytest.fixture(params=[key for key, family in FAMILIES.items() if family.adds_noise])
def noisy_model(request):
    """Each model that adds noise to its score."""
    return request.param


@pytest.fixture
def sample():
    """Simulate two features for any model; softmax gets three classes."""

    def draw(model, n=150, seed=0, **settings):
        family = FAMILIES[model]
        truth = TRUTH if family.kind is Kind.MANY_CLASSES else TRUTH[0]
        if not family.adds_noise:
            settings.pop("noise", None)
        # Where the curvature grows without bound, large scores would need tiny rates.
        gentle = family.smooth and np.isinf(family.max_curvature)
        return regviz.simulate(model, truth / 5 if gentle else truth, n, seed, **settings)

    return draw
