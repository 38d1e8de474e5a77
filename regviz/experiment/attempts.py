"""A try at reading a table: a new file, or a change to how the present one is read.

Each try is a new value, so one that fails takes nothing from the last that succeeded.
"""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from regviz import tables
from regviz.core.checks import InputError, Refusal, listing
from regviz.core.models import FAMILIES
from regviz.core.problem import Problem
from regviz.core.problem.terms import Term
from regviz.experiment.cache import Cache
from regviz.experiment.selection import (
    Selection,
    columns_in,
    of_a_table,
    reading_of,
    renamed,
    selected,
    target_setting,
    targets_of,
)
from regviz.scenario.course import Course
from regviz.scenario.settings import DataSettings
from regviz.tables import Table, grid, reading
from regviz.tables.sets import RealSet

UNSAID = DataSettings(source="upload")
LAYOUT: dict[str, Any] = dict.fromkeys(("sheet", "encoding", "separator", "header", "skip"))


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


@dataclass(frozen=True, eq=False)
class Attempt:
    """Settings for a table, and how far they got. With no `error`, its rows suit its model."""

    file: File | None  # None for a built-in or a course's table
    settings: DataSettings
    model: str
    # Of these settings or, if they give no table, of the last that gave one of this file.
    selection: Selection | None = None
    error: Refusal | None = None
    real: RealSet | None = None  # the table, if there is no file
    sheets: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    # The model that the last fitted target suggested. None if a link has chosen the model.
    suggested: str | None = None
    # The columns that `missing` was set for. None if a link has set it, for them all.
    covered: frozenset[str] | None = None
    # A link's settings and model, while no file has had its columns.
    awaited: tuple[DataSettings, str] | None = None
    # What was chosen of each table that has been fitted, by its columns.
    earlier: Mapping[tuple[str, ...], DataSettings] = field(default_factory=dict)


def of_set(course: Course, settings: DataSettings, model: str, cache: Cache) -> Attempt:
    """A built-in or a course's table as the scenario has it. The stage shows any error."""
    try:
        chosen = selected(course, settings, cache)
    except InputError:
        chosen = selected(course, DataSettings(settings.source), cache)
    used = frozenset(chosen.used)
    attempt = Attempt(None, chosen.settings, model, chosen, suggested=chosen.usual_model)
    return replace(attempt, covered=used, real=course.tables[settings.source])


def of_file(file: File, said: DataSettings, model: str, before: Attempt | None) -> Attempt:
    """A file keeps what was `said` of the one `before`, or by a link, if it has those columns."""
    if before and before.awaited:
        found = of_file(file, *before.awaited, None)
        if found.selection and not found.awaited:
            return found
    said = replace(UNSAID, **of_a_table(said))
    start = Attempt(file, said, model, suggested=None if said.target else "")
    if before:  # its line numbers may be those of other rows now
        start = replace(before, file=file, model=model, selection=None, sheets=())
        said = replace(said, skip=None)
    for settings in dict.fromkeys([said, replace(said, **LAYOUT)]):
        found = _tried(replace(start, settings=settings))
        if found.selection and _share_columns(found.settings, said):
            known = before.selection if before and said.missing is not None else None
            if known and found.selection.marks.keys() - known.marks.keys():
                return _tried(
                    replace(found, covered=frozenset())
                )  # it has marks that `missing` was not set for
            return found
    if found.selection is None or found.selection.table.columns in start.earlier or not said.target:
        return found
    found = _tried(replace(found, settings=UNSAID, suggested="", covered=None))
    lacking = f"{file.name} lacks the link's columns, such as {said.target}, so others are chosen."
    return found if before else replace(found, notices=(lacking,), awaited=(said, model))


def _share_columns(new: DataSettings, old: DataSettings) -> bool:
    features = not old.columns or bool(set(new.columns or ()) & set(old.columns))
    return new.target == old.target and features


def corrected(before: Attempt, model: str, **changes: Any) -> Attempt:
    """The same file or table, with some settings changed."""
    if "target" in changes:
        changes["target"] = target_setting(changes["target"])
    if "sheet" in changes:
        changes = {"header": None, "skip": None} | changes
    elif changes.keys() & {"header", "separator"}:
        changes = {"skip": None} | changes
    settings = replace(before.settings, **changes)
    if before.selection and changes.keys() & {"target", "counts", "trials"}:
        settings = _without_overlap(settings, before.selection, changes)
    added = list[Term]()
    if before.selection and "columns" in changes:
        new = (text for text in changes["columns"] if text not in before.selection.features)
        try:
            added = [Term.read(text, before.selection.table.find) for text in new]
        except InputError as error:
            return replace(before, error=refusal(error))
    covered = None if "missing" in changes else before.covered
    attempt = replace(before, settings=settings, model=model, covered=covered)
    tried = _tried(attempt, by_place="sheet" not in changes)
    # A term that cannot be made is not kept, since it would stop every later change.
    if tried.error and not tried.error.offers and any(not term.plain for term in added):
        return replace(before, error=tried.error)
    return tried


def _without_overlap(settings: DataSettings, last: Selection, changes: Any) -> DataSettings:
    """A column has one role. A new target has no trials, and swaps places with a lone feature."""
    targets = targets_of(settings.target or "", last.table)
    if "target" in changes:
        counts = None if settings.counts in targets else settings.counts
        settings = replace(settings, counts=counts, trials=changes.get("trials"))
    taken = (*targets, settings.counts, settings.trials)
    features = tuple(
        term for term in settings.columns or () if not {*taken} & {*columns_in(term, last.table)}
    )
    return replace(settings, columns=features or tuple(n for n in last.targets if n not in taken))


def _tried(attempt: Attempt, by_place: bool = False) -> Attempt:
    """Read the table and make its rows. The attempt's `selection` is that of the try before."""
    try:
        table = _table(attempt)
    except InputError as error:
        sheets = attempt.sheets or (
            reading.sheets_of(attempt.file.content()) if attempt.file else ()
        )
        return replace(attempt, error=refusal(error), sheets=sheets, notices=())
    settings, notices = _for_table(attempt, table, by_place)
    table, covered = reading.with_reading(table, reading_of(settings)), attempt.covered
    chosen = Selection(table, settings, () if covered is None else set(table.columns) - covered)
    attempt = replace(
        attempt, settings=settings, selection=chosen, sheets=table.sheets, notices=notices
    )
    try:
        model = _model(attempt, chosen)
    except InputError as error:
        return replace(attempt, error=refusal(error))
    return replace(
        attempt,
        model=model,
        error=None,
        suggested=chosen.usual_model,
        covered=frozenset((*(covered or ()), *chosen.used)),
        earlier={**dict(list(attempt.earlier.items())[-9:]), table.columns: settings},
    )


def refusal(error: InputError) -> Refusal:
    """The error without its traceback, which would keep all that was read in memory."""
    if isinstance(error, Refusal):
        return Refusal(error.question, error.offers)
    return Refusal(str(error))


def _table(attempt: Attempt) -> Table:
    layout, last = reading.layout_of(reading_of(attempt.settings)), attempt.selection
    if last and layout == reading.layout_of(reading_of(last.settings)):
        return last.table
    if attempt.real:
        return attempt.real.read(layout)
    assert attempt.file
    return tables.load(attempt.file.content(), attempt.file.name, layout, attempt.settings.target)


def _for_table(
    attempt: Attempt, new: Table, by_place: bool
) -> tuple[DataSettings, tuple[str, ...]]:
    """Chosen columns stay by name or, in the same sheet, by place. The rest are guessed."""
    settings, old = attempt.settings, attempt.selection.table if attempt.selection else new
    names = {name: name for name in new.columns}
    if by_place and len(old.columns) == len(new.columns) and set(old.columns) != set(new.columns):
        names = dict(zip(old.columns, new.columns, strict=True))
    kept = renamed(settings, old, names)
    if kept.target is None and new.columns in attempt.earlier:
        layout = {key: getattr(settings, key) for key in LAYOUT}
        return replace(attempt.earlier[new.columns], **layout), ()
    if kept.target is None or (kept.columns is None and settings.columns != ()):
        guess = tables.suggest(reading.with_reading(new, reading_of(kept)))
        target = kept.target or guess.target
        taken = (*targets_of(target, new), kept.counts, kept.trials)
        features = [name for name in guess.features if name not in taken]
        spare = (guess.target,) if guess.target not in taken else ()
        kept = replace(kept, target=target, columns=tuple(features) or spare)
    asked = (name for term in settings.columns or () for name in columns_in(term, old) or [term])
    lost = list(dict.fromkeys(name for name in asked if name not in names))
    if lost and kept.target == settings.target:
        return kept, (f"{new.name} has no {listing(lost)}, so the features have changed.",)
    return kept, ()


def _model(attempt: Attempt, chosen: Selection) -> str:
    """The present model, unless the target is of a new kind or does not suit it."""
    usual, data = chosen.usual_model, chosen.data
    if attempt.suggested in (None, usual) or FAMILIES[usual].kind is FAMILIES[attempt.model].kind:
        with suppress(InputError):
            Problem.of(data, attempt.model)
            return attempt.model
    Problem.of(data, usual)
    return usual
