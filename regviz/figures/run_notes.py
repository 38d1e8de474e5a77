"""What to say about a run that went wrong or stopped early, and what would help it."""

import numpy as np

from regviz.core.arrays import Array
from regviz.experiment.runs import Runs
from regviz.figures import look
from regviz.figures.scene import Advice, Text
from regviz.scenario.settings import MAX_STEPS


def alert_and_notes(runs: Runs) -> tuple[Text, list[Text]]:
    """What stays beside the player, and what goes under it."""
    experiment, run = runs.experiment, runs.run
    ending = [note for note in run.notes if note not in experiment.solution.notes]
    # If no minimum exists, that note comes first, and a note on the learning rate is no alert.
    if ending and (experiment.has_optimum or run.status == "diverged"):
        return " ".join(ending), [*runs.notes]
    return "", [*(ending or _stopped_early(runs)), *runs.notes]


def _stopped_early(runs: Runs) -> list[Text]:
    """A note, if the run ends visibly far from the minimum. Lessons have their own words for it."""
    experiment, run = runs.experiment, runs.run
    if run.status != "step_limit" or runs.optimum is None or experiment.display.lesson:
        return []
    gaps, path = run.losses - experiment.solution.value, run.working_weights
    left, whole = (np.linalg.norm(each - runs.optimum) for each in (path[-1], path[0]))
    is_near = left < 0.05 * max(whole, np.linalg.norm(runs.optimum))
    if gaps[-1] < (0.01 if is_near else 0.001) * gaps.max() + 1e-6 * experiment.solution.value:
        return []
    fact = (
        f"The run ends before it reaches the minimum. Its {experiment.objective.name} is still "
        f"{look.significant(gaps[-1], 2)} too high."
    )
    return [[fact, *_remedies(runs, gaps)]]


def _remedies(runs: Runs, gaps: Array) -> list[str | Advice]:
    experiment, settings = runs.experiment, runs.settings
    if settings.batch and _only_fluctuates(gaps):
        return [
            " Each mini-batch gives a noisy gradient, so the weights keep moving.",
            Advice(" Lower the learning rate, and give the run more steps.", "lr"),
        ]
    if settings.method.descends and (settings.lr or 0) < 0.25 * runs.rate_limit:
        return [Advice(" Raise the learning rate.", "lr")]
    remedies: list[str | Advice] = []
    if settings.steps == experiment.scenario.descent.steps < MAX_STEPS:
        remedies.append(Advice(" Take more steps.", "steps"))
    if settings.method.descends and not settings.batch and not experiment.objective.l1:
        remedies.append(Advice(" Momentum is another optimizer to try.", "optimizer"))
    return remedies


def _only_fluctuates(gaps: Array) -> bool:
    """Whether the loss's late fall is small beside its changes from step to step."""
    *_, earlier, later = np.array_split(np.repeat(gaps, 4), 4)
    return bool(earlier.mean() - later.mean() < 2 * later.std())
