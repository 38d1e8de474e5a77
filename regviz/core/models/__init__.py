"""The models: one file for each, which reads like the textbook."""

from regviz.core.models.family import Family
from regviz.core.models.huber import Huber
from regviz.core.models.laplace import Laplace
from regviz.core.models.linear import Linear
from regviz.core.models.logistic import PreciseLogistic
from regviz.core.models.poisson import Poisson
from regviz.core.models.probit import PreciseProbit
from regviz.core.models.softmax import PreciseSoftmax

_ALL = (
    Linear(),
    PreciseLogistic(),
    PreciseSoftmax(),
    Laplace(),
    Huber(),
    PreciseProbit(),
    Poisson(),
)
# By their keys, in Python, in links and in the app.
FAMILIES: dict[str, Family] = {family.key: family for family in _ALL}
