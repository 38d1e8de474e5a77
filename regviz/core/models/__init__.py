"""The models: one file for each, which reads like the textbook."""

from regviz.core.models.family import Family
from regviz.core.models.huber import Huber
from regviz.core.models.laplace import Laplace
from regviz.core.models.linear import Linear
from regviz.core.models.logistic import PreciseLogistic
from regviz.core.models.probit import PreciseProbit
from regviz.core.models.softmax import PreciseSoftmax

FAMILIES: dict[str, Family] = {}


def register(*families: Family) -> None:
    """Make these models known by their keys, in Python, in links and in the app."""
    FAMILIES.update({family.key: family for family in families})


register(Linear(), PreciseLogistic(), PreciseSoftmax(), Laplace(), Huber(), PreciseProbit())
