"""A short NumPy script that reproduces a run, for a student to read and change."""

from textwrap import dedent, indent

import numpy as np

from regviz.core.streams import Stream
from regviz.experiment import Experiment

# For each model: lines that give `slope`, ∂loss/∂z, and then `curve`, ∂²loss/∂z², for Newton.
DERIVATIVES = {
    "linear": ("slope = z - y  # prediction - label", "curve = np.ones_like(z)[:, :, None]"),
    "logistic": (
        "p = np.exp(-np.logaddexp(0, -z))  # the sigmoid\nslope = p - y  # prediction - label",
        "curve = (p * (1 - p))[:, :, None]",
    ),
    "softmax": (
        "p = np.exp(z - np.logaddexp.reduce(z, axis=1, keepdims=True))\nslope = p - y  # "
        "prediction - label",
        "curve = p[:, :, None] * (np.eye(len(w)) - p[:, None, :])",
    ),
    "laplace": ("slope = np.sign(z - y)", ""),
    "huber": ("slope = np.clip(z - y, -1, 1)", "curve = 1.0 * (abs(z - y) <= 1)[:, :, None]"),
    "probit": (
        "s = 2 * y - 1\nslope = -s * np.exp(-(z**2) / 2 - log_ndtr(s * z)) / np.sqrt(2 * np.pi)",
        "curve = (slope * (slope - z))[:, :, None]",
    ),
}
LOSSES = {
    "linear": "(z - y) ** 2 / 2",
    "logistic": "np.logaddexp(0, z) - y * z",
    "softmax": "np.logaddexp.reduce(z, axis=1) - (y * z).sum(axis=1)",
    "laplace": "abs(z - y)",
    "huber": "np.where(abs(z - y) <= 1, (z - y) ** 2 / 2, abs(z - y) - 1 / 2)",
    "probit": "-log_ndtr((2 * y - 1) * z)",
}
# For each optimizer: its state before the first step, and its step.
UPDATES = {
    "gd": ("", "w = w - RATE * gradient"),
    "momentum": ("velocity = 0", "velocity = 0.9 * velocity + gradient\nw = w - RATE * velocity"),
    "adam": (
        "mean = square = 0",
        """\
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        w = w - RATE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)""",
    ),
    "newton": (
        "",
        """\
        hessian = np.einsum("ikl,ia,ib->kalb", curve, X, X).reshape(w.size, w.size) / len(X)
        hessian += np.diag(L2 * np.tile(PENALIZED, len(w)))
        free = np.repeat(FREE, w.shape[1])
        move = np.linalg.pinv(hessian * np.outer(free, free), 1e-13) @ gradient.ravel()
        tries = [w] + [w - move.reshape(w.shape) / 2**halvings for halvings in range(40)]
        w = min(tries, key=lambda each: objective(each, X, y))""",
    ),
}


def script(experiment: Experiment) -> bytes:
    """It holds its own copy of the data, and leaves the last weights in `weights`."""
    problem, objective, settings = experiment.problem, experiment.objective, experiment.descent
    model, newton = problem.family.key, settings.optimizer == "newton"
    state, update = UPDATES[settings.optimizer]
    constants = {"RATE": settings.lr, "STEPS": len(experiment.run.losses) - 1}
    before, gradient, penalty = [state], ["gradient = slope.T @ X / len(X)"], ""
    if settings.batch:
        before.append(
            "shuffles, waiting = "
            f"np.random.RandomState({[experiment.scenario.data.seed, int(Stream.BATCHES), 0]}), "
            "[]\nall_X, all_y = X, y"
        )
    batch = (
        "if not len(waiting):\n    waiting = shuffles.permutation(len(all_X))\nrows, waiting = "
        f"waiting[:{settings.batch}], waiting[{settings.batch}:]\nX, y = all_X[rows], all_y[rows]"
    )
    arrays = {"START": experiment.run.working_weights[0]}
    if objective.l2 or newton:
        constants["L2"], arrays["PENALIZED"] = objective.l2, objective.penalized
        gradient.append("gradient += L2 * PENALIZED * w")
        penalty += " + L2 / 2 * np.sum(PENALIZED * w**2)"
    if objective.reference is not None or newton:
        arrays["FREE"] = 1.0 * objective.free[:: objective.shape[1]]
        gradient.append("gradient *= FREE[:, None]  # a pinned class stays at zero")
    if objective.l1:
        constants["L1"], arrays["PENALIZED"] = objective.l1, objective.penalized
        update += "\nw = np.sign(w) * np.maximum(abs(w) - RATE * L1 * PENALIZED, 0)  # L1's shrink"
        penalty += " + L1 * np.sum(PENALIZED * abs(w))"
    step = [
        batch * bool(settings.batch),
        "z = X @ w.T  # the scores",
        DERIVATIVES[model][0],
        DERIVATIVES[model][1] * newton,
        *gradient,
        dedent(update),
    ]
    sections = [
        f'"""{problem.family.title} regression, descended as regviz did it. Run it with '
        'Python."""\n\nimport numpy as np'
        + "\nfrom scipy.special import log_ndtr" * (model == "probit")
        + "\n\n"
        + _lines(
            [
                *(f"{name} = {value!r}" for name, value in constants.items()),
                *(f"{name} = np.array({value.tolist()})" for name, value in arrays.items()),
            ]
        ),
        f"def objective(w, X, y):\n    z = X @ w.T\n    return np.mean({LOSSES[model]}){penalty}",
        "def descend(w, X, y):\n"
        + _lines([*before, "for step in range(1, STEPS + 1):", _lines(step, 1), "return w"], 1),
        _main(experiment),
    ]
    return ("\n\n\n".join(sections) + "\n").encode()


def _main(experiment: Experiment) -> str:
    problem, d = experiment.problem, experiment.data.X.shape[1]
    design, table = (
        problem.design,
        np.column_stack([experiment.data.X, problem.objective.targets.T]),
    )
    rows = [f"{row}," for row in table.tolist()]
    matrix = "X = np.column_stack([np.ones(len(x)), x])"
    if design.degree > 1:
        matrix = (
            f"terms = {[list(term) for term in design.terms]}\nX = np.column_stack([x[:, "
            "term].prod(axis=1) for term in terms])"
        )
    fit = "weights = descend(START, X, y)\nprint('objective', objective(weights, X, y))"
    if design.standardized:
        matrix += (
            f"\ncenter = np.array({design.center.tolist()})\nspread = "
            f"np.array({design.spread.tolist()})\nX = (X - center) / spread"
        )
        fit += (
            "\nweights = weights / spread  # back to the data's own units\nweights[:, 0] -= "
            "weights @ center"
        )
    labels = "a 0 or 1 for each modelled class" if problem.classes else "the label"
    return _lines(
        [
            f"COLUMNS = {list(design.names)!r}",
            f"# Each row: its features, then {labels}.",
            f"DATA = np.array([\n{_lines(rows, 1)}\n])",
            f"x, y = DATA[:, :{d}], DATA[:, {d}:]",
            matrix,
            fit,
            "print(ascii(COLUMNS), weights, sep='\\n')",
        ]
    )


def _lines(lines: list[str], depth: int = 0) -> str:
    return indent("\n".join(filter(None, lines)), "    " * depth)
