"""Attempts to read a table: a new file, or a change to how the present table is read.

One rule decides what is reused: a choice belongs to the columns that it was made for. So a file
with other columns starts fresh, and a corrected file keeps the choices that still apply to it.

Each attempt is a new value, so one that fails takes nothing from the last that succeeded.
"""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from regviz import tables
from regviz.core.checks import InputError, Refusal
from regviz.core.models import FAMILIES
from regviz.core.problem import Problem
from regviz.core.problem.terms import Term
from regviz.experiment.cache import Cache
from regviz.experiment.choices import FRESH, Choices, with_guessed_columns
from regviz.experiment.selection import (
    Selection,
    reading_of,
    renamed,
    selected,
    target_setting,
    targets_of,
)
from regviz.scenario.course import Course
from regviz.scenario.settings import DataSettings
from regviz.tables import Reading, Table, grid, reading
from regviz.tables.sets import RealSet


@dataclass(frozen=True, eq=False)
class File:
    """What the visitor gave."""

    name: str
    # Compressed, since it is kept only to be read another way. Empty if there was no room for it.
    packed: bytes = b""
    pasted: bool = False

    @classmethod
    def of(cls, content: bytes | str, name: str) -> "File":
        """Of a file's bytes, or of pasted text. Raises InputError if that is too large."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        grid.check_bytes(name, len(data))
        return cls(name, zlib.compress(data, 1), isinstance(content, str))

    def content(self) -> bytes | str:
        """As it was given."""
        data = zlib.decompress(self.packed)
        return data.decode() if self.pasted else data

    def load(self, layout: Reading, target: str | None = None) -> Table | Refusal:
        """Its table, or the reason why it has none."""
        try:
            return tables.load(self.content(), self.name, layout, target)
        except InputError as error:
            return without_traceback(error)


@dataclass(frozen=True, eq=False)
class Attempt:
    """Settings for a table, and how far they got. With no `error`, its rows suit its model."""

    file: File | None  # None for a built-in or a course's table
    settings: DataSettings = FRESH.settings
    model: str | None = None  # None until a model is chosen for this table
    # Of these settings or, if they give no table, of the last that gave one of this file.
    selection: Selection | None = None
    error: Refusal | None = None
    real: RealSet | None = None  # the table, if there is no file
    sheets: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    # The model that the last fitted target suggested. A new suggestion replaces `model`.
    suggested_model: str | None = None
    # The degree and the penalties that a new table starts with, until it has been fitted.
    pending_fit: Mapping[str, Any] = field(default_factory=dict)


def of_set(course: Course, settings: DataSettings, model: str, shared: Cache) -> Attempt:
    """A built-in or a course's table as the scenario has it. The stage shows any error."""
    try:
        chosen = selected(course, settings, shared)
    except InputError:
        chosen = selected(course, DataSettings(settings.source), shared)
    real = course.tables[settings.source]
    return Attempt(
        None, chosen.settings, model, chosen, real=real, suggested_model=chosen.usual_model
    )


def import_file(file: File, earlier: Sequence[Choices]) -> Attempt:
    """Read a new file, with the latest of the earlier choices that were made for its columns."""
    load = cache(file.load)
    automatic = load(Reading())
    for choices in reversed(earlier):
        layout = choices.layout_for(automatic if isinstance(automatic, Table) else None)
        for table in (
            load(layout, choices.settings.target) if choices.of_link else load(layout),
            automatic,
        ):
            if isinstance(table, Table) and choices.belong_to(table):
                return _start(file, table, Reading() if table is automatic else layout, choices)
    if isinstance(automatic, Refusal):
        return Attempt(file, error=automatic, sheets=reading.sheets_of(file.content()))
    attempt = _start(file, automatic, Reading(), FRESH)
    if earlier and earlier[-1].of_link:
        notice = (
            f"{file.name} does not have the columns that the link names, such as "
            f"{earlier[-1].settings.target}. So regviz has chosen other columns."
        )
        return replace(attempt, notices=(notice,))
    return attempt


def correct(before: Attempt, earlier: Sequence[Choices] = (), **changes: Any) -> Attempt:
    """The same file or table, with some settings changed."""
    if "target" in changes:
        changes["target"] = target_setting(changes["target"])
    if "sheet" in changes:  # line numbers belong to one sheet, and to one header
        changes = {"header": None, "skip": None} | changes
    elif changes.keys() & {"header", "separator"}:
        changes = {"skip": None} | changes
    attempt = replace(before, settings=replace(before.settings, **changes), notices=())
    last, layout = before.selection, reading.layout_of(reading_of(attempt.settings))
    if last is None or layout != reading.layout_of(reading_of(last.settings)):
        return _with_layout(attempt, layout, earlier)
    try:
        added = [
            Term.read(text, last.table.find)
            for text in changes.get("columns", ())
            if text not in last.features
        ]
    except InputError as error:
        return replace(before, error=without_traceback(error))
    result = _validate(
        replace(attempt, settings=_without_overlap(attempt.settings, last, changes)), last.table
    )
    # A term that cannot be made is not kept, since it would stop every later change.
    if result.error and not result.error.offers and any(not term.plain for term in added):
        return replace(before, error=result.error)
    return result


def _with_layout(attempt: Attempt, layout: Reading, earlier: Sequence[Choices]) -> Attempt:
    """Find the table again. Its columns may be the same ones under other names, or other ones."""
    file, real = attempt.file, attempt.real
    try:
        table = file.load(layout) if file else real.read(layout) if real else None
    except InputError as error:
        table = without_traceback(error)
    if not isinstance(table, Table):
        return replace(attempt, error=table)
    old = attempt.selection.table if attempt.selection else None
    if old and old.reading.sheet == table.reading.sheet and len(old.columns) == len(table.columns):
        settings = renamed(
            attempt.settings, old, dict(zip(old.columns, table.columns, strict=True))
        )
        return _validate(replace(attempt, settings=settings), table)
    if file is None:
        settings = renamed(attempt.settings, table, {name: name for name in table.columns})
        return _validate(replace(attempt, settings=with_guessed_columns(settings, table)), table)
    choices = next((each for each in reversed(earlier) if each.belong_to(table)), FRESH)
    return _start(file, table, layout, choices)


def _start(file: File, table: Table, layout: Reading, choices: Choices) -> Attempt:
    """A new table, with those of the choices that apply to it."""
    settings, notices = choices.applied_to(table, layout)
    validate = partial(_validate, table=table)
    attempt = Attempt(file, settings, choices.model, notices=notices, pending_fit=choices.fit)
    attempt = validate(attempt)
    # The decimal mark and the order of dates change what cells mean, and no cell may show that
    # they are wrong. So an earlier answer is reused only when the same question comes up again.
    while attempt.error and (label := choices.earlier_answer(attempt.error)):
        notice = f"{attempt.error.finding} Your earlier answer is used: “{label}”."
        settings = replace(attempt.settings, **attempt.error.offers[label])
        attempt = validate(replace(attempt, settings=settings, notices=(*attempt.notices, notice)))
    return attempt


def _without_overlap(settings: DataSettings, last: Selection, changes: Any) -> DataSettings:
    """A column has one role. A new target has no trials, and swaps places with a lone feature."""
    targets = targets_of(settings.target or "", last.table)
    if "target" in changes:
        counts = None if settings.counts in targets else settings.counts
        settings = replace(settings, counts=counts, trials=changes.get("trials"))
    taken = {*targets, settings.counts, settings.trials}
    terms = dict.fromkeys(Term.read(text, last.table.find) for text in settings.columns or ())
    features = tuple(str(term) for term in terms if taken.isdisjoint(term.columns))
    return replace(settings, columns=features or tuple(n for n in last.targets if n not in taken))


def _validate(attempt: Attempt, table: Table) -> Attempt:
    """Make the rows that the settings ask for, and find a model that suits them."""
    chosen = Selection(reading.with_reading(table, reading_of(attempt.settings)), attempt.settings)
    attempt = replace(attempt, selection=chosen, sheets=table.sheets)
    try:
        model = _suitable_model(attempt, chosen)
    except InputError as error:
        return replace(attempt, error=without_traceback(error))
    return replace(attempt, model=model, error=None, suggested_model=chosen.usual_model)


def _suitable_model(attempt: Attempt, chosen: Selection) -> str:
    """The present model, unless the target is of a new kind or does not suit it."""
    data, usual, model = chosen.data, chosen.usual_model, attempt.model
    if model and (
        attempt.suggested_model in (None, usual) or FAMILIES[usual].kind is FAMILIES[model].kind
    ):
        with suppress(InputError):
            Problem.of(data, model)
            return model
    Problem.of(data, usual)
    return usual


def without_traceback(error: InputError) -> Refusal:
    """A copy of the error. Its traceback would keep all that was read in memory."""
    if isinstance(error, Refusal):
        refusal = Refusal(error.question, error.offers)
        refusal.finding = error.finding
        return refusal
    return Refusal(str(error))
