"""Take in a source, a file or a correction. Only one that can be fitted replaces what is there."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from regviz.core.checks import InputError
from regviz.core.problem.variables import Variable
from regviz.experiment import attempts
from regviz.experiment.attempts import Attempt, File
from regviz.experiment.choices import DEFAULT_CHOICES, Choices, fit_settings
from regviz.experiment.selection import of_a_table, selected
from regviz.figures.data.case import carried
from regviz.scenario.course import BUILT_IN
from regviz.scenario.settings import DIGITS, DataSettings
from regviz.visit import Visit
from regviz.visit.upload_quota import release_memory

MOST_REMEMBERED = 5  # tables whose choices are kept
MOST_READ_BYTES = 140_000_000  # at the peak of reading the largest table


def choose_source(visit: Visit, source: str) -> None:
    """A source that was used before comes back as it was left. Any other starts fresh."""
    if visit.failed and visit.failed.file is None:
        visit.failed = None
    visit.memory.fits[visit.scenario.data.source] = fit_settings(visit.scenario)
    settings = dict(visit.memory.fits.get(source, DEFAULT_CHOICES.fit))
    if source not in (*visit.memory.sources, "simulated", "upload"):
        settings |= _opening_settings(visit, source)
    visit.change(source=source, **settings)


def _opening_settings(visit: Visit, source: str) -> dict[str, Any]:
    if source == DIGITS:
        return {"model": "softmax", "lr": None}
    if source == "drawn":
        classes = {point[2] for point in visit.scenario.data.points}
        return {"model": "softmax" if len(classes) > 2 else "logistic", "tab": None}
    usual = selected(visit.course, DataSettings(source), visit.shared_cache)
    if source in BUILT_IN.tables:
        return {"model": usual.usual_model}
    # A course's columns are named, so that its links do not depend on a guess.
    return {
        "model": usual.usual_model,
        "target": usual.targets[0],
        "columns": usual.features or None,
    }


def failure(visit: Visit) -> Attempt | None:
    """The last attempt, if it failed and is about the source that is open."""
    failed = visit.failed
    return failed if failed and failed.settings.source == visit.scenario.data.source else None


def refused_file(visit: Visit) -> Attempt | None:
    """That failure, if it is of another file than the one that is fitted."""
    failed = failure(visit)
    return failed if failed and visit.upload and failed.file is not visit.upload.file else None


def open_table(visit: Visit) -> Attempt | None:
    """The table of the open source, with any correction that has failed."""
    data, model = visit.scenario.data, visit.scenario.model.model
    if failure(visit) and not refused_file(visit):
        return visit.failed
    if data.source in visit.course.tables:
        return attempts.open_named_table(visit.course, data, model, visit.shared_cache)
    return visit.upload if data.source == "upload" else None


def take_file(visit: Visit, content: bytes | str, name: str) -> None:
    """Read a file's bytes, or pasted text."""
    try:
        file = File.pack(content, name)
    except InputError as error:
        _fail_without_file(visit, name, error)
        return
    earlier = _remember_choices(visit)
    _attempt(visit, file, lambda: attempts.import_file(file, earlier))


def correct(visit: Visit, before: Attempt | None, **changes: Any) -> None:
    """Read the same table with other settings. With no table, there is nothing to correct."""
    if before is None:
        return
    if not before.pending_fit:  # it has been fitted, and its model may have been changed since
        before = replace(before, model=visit.scenario.model.model)
    case = visit.scenario.display.case
    columns = _inputs(visit) if case else ()
    if before.file is None:
        _keep(visit, attempts.correct(before, **changes))
    else:
        earlier = _remember_choices(visit)
        _attempt(visit, before.file, lambda: attempts.correct(before, earlier, **changes))
    if case and (same := carried(case, columns, _inputs(visit))):
        visit.scenario = visit.scenario.set(case=same)


def _remember_choices(visit: Visit) -> list[Choices]:
    """The choices for the visit's tables so far, and for any link that waits for its file."""
    scenario, known = visit.scenario, visit.memory.tables
    model, fit = scenario.model.model, fit_settings(scenario)
    if visit.upload is None:
        settings = replace(DEFAULT_CHOICES.settings, **of_a_table(scenario.data))
        link = Choices(settings, model if settings.target else None, fit, from_link=True)
        known = [link, *(each for each in known if not each.from_link)]
    for attempt in (visit.upload, failure(visit)):
        if attempt and attempt.selection:
            table, new = attempt.selection.table, attempt.pending_fit
            choices = Choices(
                attempt.selection.settings,
                attempt.model if new else model,
                new or fit,
                table.columns,
                table.name,
            )
            known = [*(each for each in known if each.columns != table.columns), choices]
    # A link that names no columns is for the first file alone.
    visit.memory.tables = [each for each in known if each.settings.target][-MOST_REMEMBERED:]
    return known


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
    if asked["target"] and upload.file:
        settings, fit = replace(DEFAULT_CHOICES.settings, **asked), fit_settings(visit.scenario)
        link = Choices(settings, visit.scenario.model.model, fit, from_link=True)
        with visit.quota.working(_memory_to_read(upload.file)):
            found = attempts.import_file(upload.file, [link])
        if not found.error and of_a_table(found.settings) == asked:
            _keep(visit, found)
    assert visit.upload
    if (kept := of_a_table(visit.upload.settings)) != asked:  # the address is of another file
        visit.change(model=visit.upload.model, **kept)
        visit.turned = True  # so the address is mended in place, and Back can go on


def _attempt(visit: Visit, file: File, read: Callable[[], Attempt]) -> None:
    with visit.quota.working(_memory_to_read(file)):
        _keep(visit, read())
        if len(file.packed) > 200_000:
            release_memory()


def _memory_to_read(file: File) -> int:
    """Text takes about 15 times its size. A workbook is compressed, so it takes more."""
    return min(MOST_READ_BYTES, max(15 * len(file.unpack()), 100 * len(file.packed)))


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
    settings, visit.failed = {**of_a_table(attempt.settings), **attempt.pending_fit}, None
    if attempt.file:
        visit.upload = replace(attempt, pending_fit={})
        visit.quota.results.clear()
        if last is None:  # it may be the file that a link was waiting for, whose settings stay
            visit.scenario = visit.scenario.set(**of_a_table(attempt.settings))
        elif last.file is not attempt.file:
            settings["sample"] = None
    visit.change(model=attempt.model, **settings)
    visit.notices = list(attempt.notices)


def _fail_without_file(visit: Visit, name: str, error: InputError) -> None:
    """For a file that there is no room to keep."""
    visit.failed = Attempt(File(name), error=attempts.without_traceback(error))
    visit.edited = True
