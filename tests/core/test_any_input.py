"""Any table and any settings give finite numbers, a named cause or an InputError."""

import warnings

import numpy as np

import regviz
from regviz.core.descent.optimizers import OPTIMIZERS
from regviz.core.models import FAMILIES
from regviz.core.models.family import Kind


def awkward_column(rng, n):
    shapes = [rng.normal(size=n), rng.integers(0, 2, n), np.arange(n), rng.standard_cauchy(n)]
    shapes += [rng.normal(size=n), np.full(n, 0.1), np.zeros(n), 1e9 + rng.normal(size=n)]
    return shapes[rng.integers(8)] * rng.choice([1, 1, 1, 1, 1, 1e-8, 1e8, 1e-90, 1e90, 1e-300])


def awkward_case(model, seed):
    rng, kind = np.random.default_rng([seed, *model.encode()]), FAMILIES[model].kind
    n, d = rng.choice([1, 2, 3, 6, 12, 30]), rng.integers(0, 4)
    X = np.array([awkward_column(rng, n) for _ in range(d)]).reshape(d, n).T
    if d > 1 and rng.random() < 0.2:
        X[:, -1] = X[:, 0]
    labels = rng.integers(0, 2 if kind is Kind.TWO_CLASSES else 4, n)
    y = awkward_column(rng, n) if kind is Kind.NUMBER else labels
    y = y if FAMILIES[model].is_valid(y) else labels
    settings = {
        "l2": rng.choice([0, 0, 0, 0, 1e-99, 1e-12, 0.1, 0.1, 1e9, 1e100]),
        "l1": rng.choice([0, 0, 0, 0, 0, 0, 1e-99, 1e-12, 0.1, 0.1, 1e9, 1e100]),
        "degree": rng.choice([1, 1, 1, 2, 3]),
        "standardize": rng.random() < 0.3,
        "penalize_intercept": rng.random() < 0.2,
        "reference": y[0] if kind is Kind.MANY_CLASSES and rng.random() < 0.4 else None,
    }
    descent = {
        "optimizer": rng.choice(list(OPTIMIZERS)),
        "learning_rate": rng.choice([1e-9, 0.1, 1, 100, 1e200]),
        "steps": rng.choice([0, 1, 2, 15]),
        "batch_size": [None, None, 1, 4][rng.integers(4)],
    }
    return X, y, settings, descent


def check_case(model, seed):
    """Whether the case was accepted."""
    X, y, settings, descent = awkward_case(model, seed)
    try:
        data = regviz.Dataset(X, y)
        best = regviz.fit(data, model, **settings)
        reported = [best.weights, best.loss, best.predict(X), best.standard_errors, best.intervals]
        reported += [best.log_likelihood, best.r_squared, best.residual_sd]
        assert all(np.isfinite(value).all() for value in reported if value is not None), seed
        assert best.status == "optimum" or best.notes, seed
        run = regviz.descend(data, model, **settings, **descent)
    except regviz.InputError:
        return False
    assert all(np.isfinite(a).all() for a in (run.weights, run.losses, run.moves)), seed
    assert run.status != "converged" or best.status != "no_optimum", seed
    if run.status == "diverged":
        assert "rate" in run.notes[0], seed
    else:
        assert len(run.losses) == descent["steps"] + 1, seed
    assert not {"nan", "inf"} & set(" ".join(run.notes).split()), seed
    return True


def test_awkward_tables_and_settings(model):
    with warnings.catch_warnings(action="error"):
        assert sum(check_case(model, seed) for seed in range(35)) >= 5
