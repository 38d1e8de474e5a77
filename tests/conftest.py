import pytest
from threadpoolctl import threadpool_limits

from regviz.core.models import FAMILIES
from regviz.scenario import forms


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """As in the server. Idle BLAS threads would take the core of the other test process."""
    with threadpool_limits(1):
        yield


@pytest.fixture(params=list(FAMILIES))
def model(request):
    """Each registered model in turn."""
    return request.param


@pytest.fixture
def draw_value():
    """Draw a valid value of any form, so that tests cover settings that are added later."""
    return _draw


def _draw(form, random):  # noqa: C901, PLR0911 - one for each form
    match form:
        case forms.Whole(low, high):
            return random.choice(
                [low, high, *(min(high, low + random.randrange(k)) for k in (4, 99))]
            )
        case forms.Number(low, high):
            modest = min(high, max(low, random.gauss(0, 2)))
            return float(random.choice([low, high, random.uniform(low, high), modest, modest]))
        case forms.OneOf(keys):
            return random.choice(list(keys))
        case forms.Several(item, most, least):
            count = min(most, max(least, random.choice([1, 2, 3, 6, 9])))
            return tuple(_draw(item, random) for _ in range(count))
        case forms.OrNothing(item):
            return _draw(item, random)
        case forms.Record(parts):
            return tuple(_draw(part, random) for part in parts.values())
        case forms.Flag():
            return random.random() < 0.5
        case forms.Character(allowed):
            return random.choice(allowed)
        case forms.Names():
            return tuple(
                random.sample(["1", "a, b", "c\\", "d\\,e", "ψ/#%+"], random.randint(1, 3))
            )
        case forms.Name():
            return random.choice(["1", "a & b = c?", "ψ/#%+"])
        case forms.Pairs():
            return random.choice([(("a:b, c\\", "9:9"), ("x", "")), (("tip", "2"),)])
    raise NotImplementedError(form)
