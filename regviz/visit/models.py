"""The model switch: which models it offers, and what choosing one does."""

from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind, latent
from regviz.scenario import Scenario
from regviz.scenario.settings import DIGITS
from regviz.visit import Visit

ONE_FEATURE_PAGES = ("noise", "likelihood")  # they draw the noise or the sigmoid on the second axis


def offered(scenario: Scenario, page: str) -> tuple[dict[str, str], dict[str, str]]:
    """The titles of the models on the switch itself, and of those in the menu beside it."""
    tab = scenario.tab(page)
    if tab is None or "model" not in tab.uses:
        return {}, {}
    if scenario.data.source == DIGITS and scenario.model.model == "softmax":
        return {}, {}
    kinds = [FAMILIES[tab.needs].kind] if tab.needs else list(Kind)
    suited = [each for each in FAMILIES.values() if each.kind in kinds]
    # The first family of each kind stands for it.
    usual = [next(each for each in suited if each.kind is kind) for kind in kinds]
    usual += [scenario.family] if scenario.family not in usual else []
    return {each.key: each.title for each in usual}, {
        each.key: f"{each.title} regression"
        + (f" ({each.noise_title} noise)" if each.adds_noise else " (counts)")
        for each in suited
        if each not in usual
    }


def choose(visit: Visit, model: str) -> None:
    """Simulated data keeps its noise if it can. Two classes get two features, for a boundary."""
    now, family = visit.scenario, FAMILIES[model]
    if now.data.source != "simulated":
        visit.change(model=model)
    elif family.kind is now.family.kind:
        both_add = now.family.adds_noise and family.adds_noise
        differs = both_add and now.errors.key != latent(family).noise.key
        visit.change(model=model, errors=now.errors.key if differs else None)
    elif now.data.features is None or visit.memory.switch_chose_features:
        wants_two = family.kind is Kind.TWO_CLASSES and visit.page not in ONE_FEATURE_PAGES
        visit.change(model=model, features=2 if wants_two else None)
        visit.memory.switch_chose_features = wants_two
    else:
        visit.change(model=model)
