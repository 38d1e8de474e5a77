"""Tables that must be read as they are, or be asked about. cases.json has each right outcome."""

import json
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

import regviz

FOLDER = Path(__file__).parent / "unaltered"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_each_case(case):
    try:
        data, refusal = regviz.read_table(FOLDER / case["file"], **case["read_table"]), None
    except regviz.InputError as error:
        refusal = str(error)
    if refusal:
        assert all(word in refusal for word in case["or_a_refusal_that_names"])
        return
    assert not np.isin(case.get("never_in_X", []), data.X).any()
    found = {"rows": len(data.X), "columns": data.X.shape[1], "X": data.X}
    if "model" in case:
        found |= vars(regviz.fit(data, case["model"]))
    for key in found.keys() & case.keys():
        assert np.ravel(found[key]) == pytest.approx(np.ravel(case[key]), rel=1e-5)


@pytest.mark.parametrize("overdispersed", [False, True])
def test_poisson_errors_are_scaled_only_where_the_counts_vary_too_much(overdispersed):
    data = regviz.simulate("poisson", [1, 0.5], n=80)
    if overdispersed:
        data = regviz.read_table(FOLDER / "overdispersion_unsaid.csv", "worms")
    fit, model = (
        regviz.fit(data, "poisson"),
        sm.GLM(data.y, sm.add_constant(data.X), sm.families.Poisson()),
    )
    theirs = model.fit(scale="X2", use_t=True) if overdispersed else model.fit()
    assert fit.dispersion == pytest.approx(theirs.pearson_chi2 / theirs.df_resid)
    assert fit.intervals[0] == pytest.approx(theirs.conf_int(), rel=1e-4)
    assert ("quasi-Poisson" in str(fit)) == overdispersed
