"""Read a table for a visitor: a new file, or the present table with a corrected setting.

Reading has three steps, and each of them can fail:

1. The *layout* (encoding, sheet, separator, header, skipped lines) turns a file into a `Table`.
2. The other settings choose the target and the features of that table, which gives a `Selection`.
3. A model is found that suits the target.

An `Attempt` records the result, with any error. It is immutable, so an attempt that fails cannot
damage the last one that succeeded. visit/tables.py decides which attempt the visitor sees.

`Choices` are the settings that the visitor, or a link, chose for an earlier table. They are reused
only for a table with the same target and mostly the same columns. So a corrected file keeps its
choices, and an unrelated file starts from the defaults.
"""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from regviz import tables
from regviz.core.checks import InputError, Refusal
from regviz.core.models import FAMILIES
from regviz.core.problem import Problem
from regviz.core.problem.terms import Term
from regviz.experiment.cache import Cache
from regviz.experiment.choices import DEFAULT_CHOICES, Choices, with_guessed_columns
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

DETECT_LAYOUT = Reading()  # it gives no part of the layout, so the reader detects every part


@dataclass(frozen=True, eq=False)
class File:
    """An uploaded file or pasted text. It is kept so that it can be read with another layout."""

    name: str
    packed: bytes = b""  # the content, compressed. It is empty if the server had no room for it.
    pasted: bool = False

    @classmethod
    def pack(cls, content: bytes | str, name: str) -> "File":
        """Compress a file's bytes, or pasted text. Raises InputError if they are too large."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        grid.check_bytes(name, len(data))
        return cls(name, zlib.compress(data, 1), isinstance(content, str))

    def unpack(self) -> bytes | str:
        """Return the bytes or the text that the visitor gave."""
        data = zlib.decompress(self.packed)
        return data.decode() if self.pasted else data

    def load(self, layout: Reading, target: str | None = None) -> Table | Refusal:
        """Read the table, or return the error. `target` names a column that it should have."""
        try:
            return tables.load(self.unpack(), self.name, layout, target)
        except InputError as error:
            return without_traceback(error)


@dataclass(frozen=True, eq=False)
class Attempt:
    """The result of reading a table with some settings. With no `error`, it is ready to fit."""

    file: File | None  # None for a built-in table or a course's table
    settings: DataSettings = DEFAULT_CHOICES.settings
    model: str | None = None  # None until a model is chosen for this table
    # The table and its chosen columns. If a corrected layout gives no table, the previous
    # selection stays here, so that the visitor's choices are not lost.
    selection: Selection | None = None
    error: Refusal | None = None  # its `offers`, if any, are the answers to a question
    named_table: RealSet | None = None  # the built-in or course's table, if `file` is None
    sheets: tuple[str, ...] = ()  # the names of a workbook's sheets
    notices: tuple[str, ...] = ()  # they tell the visitor what happened to earlier choices
    # The usual model for the last valid target. It shows when a new target needs another model.
    suggested_model: str | None = None
    # The degree, the penalties and the like for a new table. They enter the scenario, and are
    # cleared here, when the table is first read with no error.
    pending_fit: Mapping[str, Any] = field(default_factory=dict)


def open_named_table(course: Course, settings: DataSettings, model: str, shared: Cache) -> Attempt:
    """Describe a built-in or a course's table as an attempt, which the visitor can then correct."""
    try:
        selection = selected(course, settings, shared)
    except InputError:  # the stage shows this error, so offer the table's usual columns instead
        selection = selected(course, DataSettings(settings.source), shared)
    return Attempt(
        file=None,
        settings=selection.settings,
        model=model,
        selection=selection,
        named_table=course.tables[settings.source],
        suggested_model=selection.usual_model,
    )


def import_file(file: File, earlier: Sequence[Choices]) -> Attempt:
    """Read a new file. Reuse the latest of the `earlier` choices that match its columns."""
    load = cache(file.load)
    detected = load(DETECT_LAYOUT)
    for choices in reversed(earlier):
        # The columns depend on the layout. Try the earlier layout first, and then the detected one.
        layout = choices.layout_for(detected if isinstance(detected, Table) else None)
        with_layout = load(layout, choices.settings.target) if choices.from_link else load(layout)
        for table in (with_layout, detected):
            if isinstance(table, Table) and choices.match(table):
                used_layout = DETECT_LAYOUT if table is detected else layout
                return _start_new_table(file, table, used_layout, choices)
    if isinstance(detected, Refusal):
        return Attempt(file, error=detected, sheets=reading.sheets_of(file.unpack()))
    attempt = _start_new_table(file, detected, DETECT_LAYOUT, DEFAULT_CHOICES)
    if earlier and earlier[-1].from_link:
        notice = (
            f"{file.name} does not have the columns that the link names, such as "
            f"{earlier[-1].settings.target}. So regviz has chosen other columns."
        )
        return replace(attempt, notices=(notice,))
    return attempt


def correct(before: Attempt, earlier: Sequence[Choices] = (), **changes: Any) -> Attempt:
    """Read the same file or table again. `changes` are new values for fields of `DataSettings`."""
    if "target" in changes:
        changes["target"] = target_setting(changes["target"])
    # Line numbers that were chosen for one sheet, header or separator are wrong for another.
    if "sheet" in changes:
        changes = {"header": None, "skip": None} | changes
    elif changes.keys() & {"header", "separator"}:
        changes = {"skip": None} | changes
    attempt = replace(before, settings=replace(before.settings, **changes), notices=())

    previous, layout = before.selection, reading.layout_of(reading_of(attempt.settings))
    if previous is None or layout != reading.layout_of(reading_of(previous.settings)):
        return _reload_with_layout(attempt, layout, earlier)

    # The layout is the same, so the table is too. Only the use of its columns changes.
    try:
        added_terms = [
            Term.read(text, previous.table.find)
            for text in changes.get("columns", ())
            if text not in previous.features
        ]
    except InputError as error:
        return replace(before, error=without_traceback(error))
    settings = _give_each_column_one_role(attempt.settings, previous, changes)
    result = _validate(replace(attempt, settings=settings), previous.table)
    # Drop a new term that cannot be computed, such as the log of a negative number. Otherwise it
    # would make every later correction fail too. Keep it if the error is only a question.
    if result.error and not result.error.offers and any(not term.plain for term in added_terms):
        return replace(before, error=result.error)
    return result


def _reload_with_layout(attempt: Attempt, layout: Reading, earlier: Sequence[Choices]) -> Attempt:
    """Read the cells again with another layout, and keep the choices that still apply."""
    file, named = attempt.file, attempt.named_table
    try:
        table = file.load(layout) if file else named.read(layout) if named else None
    except InputError as error:
        table = without_traceback(error)
    if not isinstance(table, Table):
        return replace(attempt, error=table)

    old = attempt.selection.table if attempt.selection else None
    if old and old.reading.sheet == table.reading.sheet and len(old.columns) == len(table.columns):
        # These are the same columns, perhaps with other names. Match them by their position.
        new_names = dict(zip(old.columns, table.columns, strict=True))
        settings = renamed(attempt.settings, old, new_names)
        return _validate(replace(attempt, settings=settings), table)
    if file is None:
        # Keep the choices for the columns that still exist, and guess the others.
        settings = renamed(attempt.settings, table, {name: name for name in table.columns})
        return _validate(replace(attempt, settings=with_guessed_columns(settings, table)), table)
    # This is a different table, such as another sheet, so treat it like a new file.
    choices = next((each for each in reversed(earlier) if each.match(table)), DEFAULT_CHOICES)
    return _start_new_table(file, table, layout, choices)


def _start_new_table(file: File, table: Table, layout: Reading, choices: Choices) -> Attempt:
    """Make the first attempt for a table, with those of the choices that apply to it."""
    settings, notices = choices.applied_to(table, layout)
    attempt = Attempt(file, settings, choices.model, notices=notices, pending_fit=choices.fit)
    attempt = _validate(attempt, table)
    # A wrong decimal mark or order of dates would misread cells with no error. So `applied_to`
    # drops those two choices. An earlier answer is reused only if the same question comes again.
    while attempt.error and (label := choices.earlier_answer(attempt.error)):
        notice = f"{attempt.error.finding} Your earlier answer is used: “{label}”."
        settings = replace(attempt.settings, **attempt.error.offers[label])
        answered = replace(attempt, settings=settings, notices=(*attempt.notices, notice))
        attempt = _validate(answered, table)
    return attempt


def _give_each_column_one_role(
    settings: DataSettings, previous: Selection, changes: Mapping[str, Any]
) -> DataSettings:
    """Remove each feature that uses the column of the target, the counts or the trials.

    If no feature is left, the previous target becomes the feature. So choosing the only feature as
    the target swaps the two columns.
    """
    targets = targets_of(settings.target or "", previous.table)
    if "target" in changes:  # the earlier column of trials belonged to the previous target
        counts = None if settings.counts in targets else settings.counts
        settings = replace(settings, counts=counts, trials=changes.get("trials"))
    taken = {*targets, settings.counts, settings.trials}
    terms = dict.fromkeys(Term.read(text, previous.table.find) for text in settings.columns or ())
    features = tuple(str(term) for term in terms if taken.isdisjoint(term.columns))
    former_targets = tuple(name for name in previous.targets if name not in taken)
    return replace(settings, columns=features or former_targets)


def _validate(attempt: Attempt, table: Table) -> Attempt:
    """Select the table's columns and choose a model (steps 2 and 3), or record the error."""
    table = reading.with_reading(table, reading_of(attempt.settings))
    selection = Selection(table, attempt.settings)
    attempt = replace(attempt, selection=selection, sheets=table.sheets)
    try:
        model = _choose_model(attempt, selection)
    except InputError as error:
        return replace(attempt, error=without_traceback(error))
    return replace(attempt, model=model, error=None, suggested_model=selection.usual_model)


def _choose_model(attempt: Attempt, selection: Selection) -> str:
    """Keep the present model if it suits the target, or else take the target's usual model.

    Raises InputError if the cells cannot be read as data, or if the usual model refuses them too.
    """
    data, usual, present = selection.data, selection.usual_model, attempt.model
    # A target of a new kind, such as two classes in place of a number, needs a model of that kind.
    suggestion_is_unchanged = attempt.suggested_model in (None, usual)
    if present and (suggestion_is_unchanged or FAMILIES[usual].kind is FAMILIES[present].kind):
        with suppress(InputError):
            Problem.of(data, present)  # it raises if the model cannot take these labels
            return present
    Problem.of(data, usual)
    return usual


def without_traceback(error: InputError) -> Refusal:
    """Copy an error in order to store it. Its traceback would keep the whole table in memory."""
    if isinstance(error, Refusal):
        refusal = Refusal(error.question, error.offers)
        refusal.finding = error.finding
        return refusal
    return Refusal(str(error))
