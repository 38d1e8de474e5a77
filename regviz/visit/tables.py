"""Take in a source, a file or a correction. Only one that can be fitted replaces what is there."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from regviz.core.checks import InputError
from regviz.core.problem.variables import Variable
from regviz.experiment import attempts
from regviz.experiment.attempts import Attempt, File
from regviz.experiment.selection import of_a_table, selected
from regviz.figures.data.case import carried
from regviz.scenario.course import BUILT_IN
from regviz.scenario.settings import DIGITS, DataSettings
from regviz.visit import Visit
from regviz.visit.upload_quota import release_memory


def choose_source(visit: Visit, source: str) -> None:
    """A source that was used before comes back as it was left."""
    if visit.failed and visit.failed.file is None:
        visit.failed = None
    if source in visit.memory.sources or source in ("simulated", "upload"):
        visit.change(source=source)
    elif source == DIGITS:
        visit.change(source=source, model="softmax", degree=1, standardize=None, lr=None)
    elif source == "drawn":
        classes = {point[2] for point in visit.scenario.data.points}
        visit.change(source=source, model="softmax" if len(classes) > 2 else "logistic", tab=None)
    else:
        usual = selected(visit.course, DataSettings(source), visit.shared_cache)
        # A course's columns are named, so that its links do not depend on a guess.
        named = {"target": usual.targets[0], "columns": usual.features or None}
        visit.change(
            source=source, model=usual.usual_model, **{} if source in BUILT_IN.tables else named
        )


def take_file(visit: Visit, content: bytes | str, name: str) -> None:
    """Read a file's bytes, or pasted text."""
    scenario, last = visit.scenario, visit.upload
    try:
        file = File.of(content, name)
    except InputError as error:
        _fail_without_file(visit, name, error)
        return
    _attempt(visit, lambda: attempts.of_file(file, scenario.data, scenario.model.model, last))


def correct(visit: Visit, before: Attempt, **changes: Any) -> None:
    """Read the same table with other settings."""
    model = visit.scenario.model.model
    case = visit.scenario.display.case
    columns = _inputs(visit) if case else ()
    if before.file is None:
        _keep(visit, attempts.corrected(before, model, **changes))
    else:
        _attempt(visit, lambda: attempts.corrected(before, model, **changes))
    if case and (same := carried(case, columns, _inputs(visit))):
        visit.scenario = visit.scenario.set(case=same)


def _inputs(visit: Visit) -> tuple[Variable, ...]:
    """The columns that Predict asks for, if the table gives any rows."""
    try:
        return tuple(visit.experiment().rows.table.inputs.variables)
    except InputError:
        return ()


def dismiss(visit: Visit) -> None:
    """Forget the attempt that failed."""
    visit.failed, visit.edited = None, True
    visit.quota.hold(visit.upload)


def follow_address(visit: Visit) -> None:
    """Make the upload and the scenario agree, after Back or a link has changed the scenario."""
    if (upload := visit.upload) is None or visit.scenario.data.source != "upload":
        return
    if (asked := of_a_table(visit.scenario.data)) == of_a_table(upload.settings):
        return
    if asked["target"]:
        with visit.quota.turn():
            found = attempts.corrected(
                replace(upload, suggested=None), visit.scenario["model"], **asked
            )
        if not found.error and of_a_table(found.settings) == asked:
            _keep(visit, found)
    assert visit.upload
    if (kept := of_a_table(visit.upload.settings)) != asked:  # the address is of another file
        visit.change(model=visit.upload.model, **kept)
        visit.turned = True  # so the address is mended in place, and Back can go on


def _attempt(visit: Visit, read: Callable[[], Attempt]) -> None:
    with visit.quota.turn():
        _keep(visit, attempt := read())
        large = attempt.file is not None and len(attempt.file.packed) > 200_000
        del attempt
        if large:
            release_memory()


def _keep(visit: Visit, attempt: Attempt) -> None:
    last = visit.upload
    visit.edited = True
    if attempt.file:
        try:
            visit.quota.hold(attempt, last if attempt.error else None)
        except InputError as error:
            _fail_without_file(visit, attempt.file.name, error)
            return
    if attempt.error:
        visit.failed = attempt
        return
    settings, visit.failed = of_a_table(attempt.settings), None
    if attempt.file:
        visit.upload = attempt
        visit.quota.results.clear()
        if last is None:  # it may be the file that a link was waiting for, whose settings stay
            visit.scenario = visit.scenario.set(**settings)
        elif last.file is not attempt.file:
            settings["sample"] = None
    visit.change(model=attempt.model, **settings)
    visit.notices = list(attempt.notices)


def _fail_without_file(visit: Visit, name: str, error: InputError) -> None:
    """For a file that there is no room to keep."""
    empty, model = File(name), visit.scenario.model.model
    visit.failed = Attempt(empty, attempts.UNSAID, model, error=attempts.refusal(error))
    visit.edited = True
