import numpy as np
import pytest

import regviz
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind

TRUTH = np.array([[0.5, 1.5, -1.0], [-0.3, 0.2, 0.8], [0.1, -1.0, 0.3]])


@pytest.fixture(params=list(FAMILIES))
def model(request):
    """Each registered model in turn."""
    return request.param


@pytest.fixture
def sample():
    """Simulate two features for any model; softmax gets three classes."""

    def draw(model, n=150, seed=0, **settings):
        many = FAMILIES[model].kind is Kind.MANY_CLASSES
        return regviz.simulate(model, TRUTH if many else TRUTH[0], n, seed, **settings)

    return draw
