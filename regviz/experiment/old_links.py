"""Open links of format 1, which may leave out settings that are now required.

The app then lowered a degree that made over 50 columns, and never asked what is missing. Designs
also held the squares of indicators, and the products of one category's indicators. A product of
a category never had a feature for the baseline.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations_with_replacement

import numpy as np

from regviz.core.checks import MAX_APP_FEATURES, InputError, Refusal
from regviz.core.problem import Problem
from regviz.core.problem.design import highest_degree
from regviz.core.problem.terms import Term
from regviz.experiment.cache import Cache
from regviz.experiment.selection import selected
from regviz.scenario import Scenario
from regviz.scenario.course import BUILT_IN, Course

FORMAT_1_COLUMNS = 50


def with_open_questions_answered(
    scenario: Scenario, course: Course, cache: Cache
) -> tuple[Scenario, list[str]]:
    """Settle what a link to a course's table leaves open, if it was once no question. Say how."""
    notices: list[str] = []
    while scenario.data.source in course.tables.keys() - BUILT_IN.tables and len(notices) < 20:
        try:
            _ = selected(course, scenario.data, cache).data
            break
        except InputError as error:
            if not (isinstance(error, Refusal) and error.for_stored_links):
                break  # the page asks, or says what is wrong
            scenario = scenario.set(**error.offers[error.for_stored_links])
            notices.append(
                f"{error.finding} The link does not say what to do, so regviz chose "
                f"“{error.for_stored_links}”. In the app, this choice is under Columns on the "
                "“Your data” page."
            )
    return scenario, notices


def with_possible_degree(
    scenario: Scenario, course: Course, cache: Cache
) -> tuple[Scenario, list[str]]:
    """A link's degree is out of range if the table that it names cannot have it."""
    if scenario.data.source in course.tables and scenario.model.degree > 1:
        with suppress(InputError):  # the page says what is wrong with the columns
            highest = highest_degree(selected(course, scenario.data, cache).data)
            if scenario.model.degree > highest:
                return scenario.set(degree=highest), [
                    f"The link's “degree” must be at most {highest} for these features, "
                    f"because the limit is {MAX_APP_FEATURES} columns. So the degree is set "
                    f"to {highest}."
                ]
    return scenario, []


def weights(values: Sequence[float], rows: int, problem: Problem, degree: int) -> Sequence[float]:
    """Weights on format 1's columns, as the same model on today's. Others stay as they are."""
    data, terms = problem.data, problem.design.terms
    if len(values) == rows * len(terms):
        return values
    if data.terms:
        names = data.inputs.with_terms([Term(each.factors) for each in data.terms]).feature_names
        kept = [
            j for j, term in enumerate(terms) if all(data.feature_names[i] in names for i in term)
        ]
        if len(values) == rows * len(kept):
            padded = np.zeros((rows, len(terms)))
            padded[:, kept] = np.reshape(values, (rows, -1))
            return tuple(padded.ravel().tolist())
    features = range(data.X.shape[1])
    while degree > 1 and math.comb(len(features) + degree, degree) - 1 > FORMAT_1_COLUMNS:
        degree -= 1
    old = [t for power in range(degree + 1) for t in combinations_with_replacement(features, power)]
    if len(values) != rows * len(old):
        return values
    indicator = [each.is_indicator for each in problem.data.variables for _ in each.features]
    result = np.zeros((rows, len(terms)))
    for term, column in zip(old, np.reshape(values, (rows, -1)).T, strict=True):
        same = tuple(j for at, j in enumerate(term) if not (indicator[j] and j in term[:at]))
        if same in terms:  # otherwise the column was all zeros
            result[:, terms.index(same)] += column
    return tuple(result.ravel().tolist())
