"""A short NumPy script that reproduces a run, for a student to read and change."""

from textwrap import dedent, indent

import numpy as np

from regviz.core.streams import Stream
from regviz.experiment import Experiment
from regviz.experiment.runs import Runs

BLANK = '''\
def loss_gradient(w, X, y):
    """The gradient of the mean loss, without regularization, in the shape of w.

    w is (outputs, columns), X is (rows, columns) with the ones first, and y is (rows, outputs).
    """
    z = X @ w.T  # the scores
    return np.zeros_like(w)  # YOUR CODE HERE'''
CHECK = """\
# The check compares your gradient with finite differences of the loss, at a few weights.
sizes = np.abs(X).max(axis=0) + 1e-9
for w in np.random.RandomState(0).standard_normal((3, *START.shape)) / sizes:
    nudges = np.eye(w.size).reshape(-1, *w.shape) * 1e-6 / sizes
    rises = [loss(w + nudge, X, y) - loss(w - nudge, X, y) for nudge in nudges]
    true = np.reshape(rises, w.shape) / 2e-6 * sizes
    try:
        yours = loss_gradient(w, X, y)
    except ValueError as error:
        shapes = f"w is {w.shape}, X is {X.shape} and y is {y.shape}"
        raise SystemExit(f"Not yet. Is a transpose missing? {shapes}.\\n{error}") from None
    slack = sizes * (1e-4 * np.abs(true / sizes).max() + 1e-9 * loss(w, X, y))
    if np.shape(yours) != w.shape:
        cure = "Transpose it." if np.shape(yours) == w.T.shape else "Give one number per weight."
        raise SystemExit(f"Not yet. Yours has shape {np.shape(yours)}, not {w.shape}. {cure}")
    if not np.all(np.abs(yours - true) <= slack):
        if w.shape == w.T.shape and np.all(np.abs(np.transpose(yours) - true) <= slack):
            raise SystemExit("Not yet. Your gradient has rows and columns swapped. Transpose it.")
        raise SystemExit(f"Not yet. Your gradient is\\n{yours}\\nbut the true one is\\n{true}")
print("Your gradient is right.")"""


def exercise(experiment: Experiment) -> bytes:
    """The script with its gradient left blank. A Hessian would give that away, so it has none."""
    if Runs.of(experiment).settings.method.uses_hessian:
        experiment = experiment.variant(optimizer="gd")
    return script(experiment, blank=True)


def script(experiment: Experiment, blank: bool = False) -> bytes:
    """It holds its own copy of the data, and leaves the last weights in `weights`."""
    runs = Runs.of(experiment)
    problem, objective, settings = experiment.problem, experiment.objective, runs.settings
    model, optimizer = problem.family.script, settings.method
    (state, update), hessian = optimizer.script, optimizer.uses_hessian
    constants = {"RATE": settings.lr, "STEPS": len(runs.run.losses) - 1}
    before, gradient, penalty = [state], ["gradient = slope.T @ X / len(X)"], ""
    working = ["z = X @ w.T  # the scores", model.slope, model.curve if hessian else ""]
    if blank:
        working, gradient = [], ["gradient = loss_gradient(w, X, y)"]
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
    arrays = {"START": runs.run.working_weights[0]}
    if objective.l2 or hessian:
        constants["L2"], arrays["PENALIZED"] = objective.l2, objective.penalized
        gradient.append("gradient += L2 * PENALIZED * w")
        penalty += " + L2 / 2 * np.sum(PENALIZED * w**2)"
    if objective.reference is not None or hessian:
        arrays["FREE"] = 1.0 * objective.free[:: objective.shape[1]]
        gradient.append("gradient *= FREE[:, None]  # the reference class stays at zero")
    if objective.l1:
        constants["L1"], arrays["PENALIZED"] = objective.l1, objective.penalized
        update += "\nw = np.sign(w) * np.maximum(abs(w) - RATE * L1 * PENALIZED, 0)  # L1 penalty"
        penalty += " + L1 * np.sum(PENALIZED * abs(w))"
    step = [
        batch if settings.batch else "",
        *working,
        *gradient,
        dedent(update),
    ]
    purpose = ": fill in loss_gradient." if blank else ", with the same steps as in regviz."
    sections = [
        f'"""{problem.family.title} regression{purpose} Run it with Python."""\n\n'
        + _lines(["import numpy as np", model.imports])
        + "\n\n"
        + _lines(
            [
                *(f"{name} = {value!r}" for name, value in constants.items()),
                *(f"{name} = np.array({value.tolist()})" for name, value in arrays.items()),
            ]
        ),
        BLANK if blank else "",
        f"def loss(w, X, y):\n    z = X @ w.T\n    return np.mean({model.loss})",
        f"def objective(w, X, y):\n    return loss(w, X, y){penalty}",
        "def descend(w, X, y):\n"
        + _lines([*before, "for step in range(1, STEPS + 1):", _lines(step, 1), "return w"], 1),
        _main(experiment, CHECK if blank else ""),
    ]
    return ("\n\n\n".join(filter(None, sections)) + "\n").encode()


def _main(experiment: Experiment, check: str) -> str:
    problem, d = experiment.problem, experiment.data.X.shape[1]
    design = problem.design
    table = np.column_stack([experiment.data.X, problem.objective.targets.T])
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
    if design.origin is not None:
        matrix = f"x = x - np.array({design.origin.tolist()})\n{matrix}"
        fit += f"\nweights = weights @ np.array({design.expansion(-design.origin).tolist()})"
    labels = "a 0 or 1 for each class in CLASSES" if problem.classes else "the label"
    return _lines(
        [
            f"COLUMNS = {list(design.names)!r}",
            f"CLASSES = {problem.classes[-len(problem.objective.targets) :]!r}  # one per output"
            if problem.classes
            else "",
            f"# Each row: its features, then {labels}.",
            f"DATA = np.array([\n{_lines(rows, 1)}\n])",
            f"x, y = DATA[:, :{d}], DATA[:, {d}:]",
            matrix,
            check and f"\n{check}\n",
            fit,
            "print(ascii(COLUMNS), weights, sep='\\n')",
        ]
    )


def _lines(lines: list[str], depth: int = 0) -> str:
    return indent("\n".join(filter(None, lines)), "    " * depth)
