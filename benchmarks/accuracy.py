"""Correct digits in the worst coefficient, on NIST's reference sets for least squares.

The folder holds `<name>.csv` for each set, and a `certified.json` of this form:
`{"sets": {"<name>": {"target": "y", "features": ["x"], "degree": 2, "coefficients": [...]}}}`.
"""

import json
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

import regviz
from benchmarks.report import Options, Row
from regviz.core.arrays import Array


def digits(found: Array, certified: Array) -> float:
    """The certified values have 15."""
    error = np.abs(found / certified - 1).max()
    return abs(float(np.log10(np.clip(error, 1e-15, 1))))


def run(options: Options) -> Iterator[Row]:
    if options.nist is None:
        yield Row("Correct digits: skipped, as it needs `--nist FOLDER`", "")
        return
    sets = json.loads((options.nist / "certified.json").read_text("utf-8"))["sets"]
    for name, about in sets.items():
        frame = pd.read_csv(options.nist / f"{name}.csv", float_precision="round_trip")
        X, y = frame[about["features"]].to_numpy(float), frame[about["target"]].to_numpy(float)
        powers = PolynomialFeatures(about["degree"]).fit_transform(X)
        fitted = regviz.fit(regviz.Dataset(X, y), "linear", degree=about["degree"]).weights[0]
        with warnings.catch_warnings(action="ignore"):  # about the conditioning, which is the test
            ols, line = sm.OLS(y, powers).fit(), LinearRegression().fit(powers[:, 1:], y)
        ours, statsmodels, sklearn = (
            digits(found, np.array(about["coefficients"]))
            for found in (fitted, ols.params, np.r_[line.intercept_, line.coef_])
        )
        target = 7 if name == "filip" else 10
        yield Row(
            f"Correct digits, {name.title()}",
            f"{ours:.1f}",
            f"statsmodels {statsmodels:.1f}, scikit-learn {sklearn:.1f}",
            f"{ours - max(statsmodels, sklearn):+.1f} digits",
            f"≥ {target} digits",
            ours >= target,
        )
