"""What a visitor or a link chose for one table, and how much of that applies to another file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from regviz import tables
from regviz.core.checks import InputError, Refusal, listing
from regviz.experiment.selection import Selection, columns_in, reading_of, renamed, targets_of
from regviz.scenario import DEFAULT, Scenario
from regviz.scenario.settings import DataSettings
from regviz.tables import Reading, Table, reading, splitting

# The settings that suit one table and not another, apart from those that say how it is read.
OF_A_FIT = ("degree", "l2", "l1", "penalize_intercept", "standardize", "holdout")
LAYOUT = ("encoding", "sheet", "separator", "header", "skip")


def fit_settings(scenario: Scenario) -> dict[str, Any]:
    """The degree, the penalties and the like, by their keys."""
    return {key: scenario[key] for key in OF_A_FIT}


@dataclass(frozen=True)
class Choices:
    """The settings of one table. It holds none of the table's rows."""

    settings: DataSettings
    model: str | None
    fit: Mapping[str, Any]
    columns: tuple[str, ...] = ()  # of that table. A link does not list them all.
    file_name: str = ""
    from_link: bool = False

    def layout_for(self, automatic: Table | None) -> Reading:
        """Where to look for the table in a file, given what is found there with no help.

        A link describes the file exactly. A corrected file may have other lines, and may have been
        saved as Unicode.
        """
        layout = reading.layout_of(reading_of(self.settings))
        if self.from_link:
            return layout
        encoding = None if automatic and not automatic.reading.encoding else layout.encoding
        return replace(layout, skip=None, header=layout.header or None, encoding=encoding)

    def match(self, table: Table) -> bool:
        """Whether this table has the target and, with it, most of the same columns."""
        if self.settings.target is None:
            return self.from_link
        if not {*targets_of(self.settings.target, table)} <= {*table.columns}:
            return False
        if self.from_link:
            features = self.settings.columns or ()
            return 2 * sum(bool(columns_in(term, table)) for term in features) >= len(features)
        if table.reading.header == 0 and table.name != self.file_name:  # its names are made up
            return False
        shared = len({*self.columns} & {*table.columns})
        return 2 * shared > max(len(self.columns), len(table.columns))

    def applied_to(self, table: Table, layout: Reading) -> tuple[DataSettings, tuple[str, ...]]:
        """The settings that apply to this table, and a notice on each choice that does not."""
        settings = renamed(self.settings, table, {name: name for name in table.columns})
        settings = replace(settings, **{key: getattr(layout, key) for key in LAYOUT})
        if not self.from_link:  # see `earlier_answer`
            settings = replace(settings, decimal=None, dayfirst=None)
        notices = []
        if lost := [term for term in self.settings.columns or () if not columns_in(term, table)]:
            notices.append(f"{table.name} has no {listing(lost)}, so the features have changed.")
        if split := Selection(table, self.settings).split:
            try:
                splitting.row_numbers(table, *split)
            except InputError:
                settings, value = replace(settings, split=None), " = ".join(split)
                notices.append(
                    f"No row of {table.name} has {value}, so this value no longer chooses the "
                    "test data."
                )
        return with_guessed_columns(settings, table), tuple(notices)

    def earlier_answer(self, question: Refusal) -> str | None:
        """The label of the offer that these choices took, if it is about decimals or dates."""
        answers = [{key: getattr(self.settings, key)} for key in ("decimal", "dayfirst")]
        return next((label for label, offer in question.offers.items() if offer in answers), None)


DEFAULT_CHOICES = Choices(DataSettings(source="upload"), None, fit_settings(DEFAULT))


def with_guessed_columns(settings: DataSettings, table: Table) -> DataSettings:
    """The settings, with a likely target and likely features if they name none."""
    if settings.target and settings.columns:
        return settings
    guess = tables.suggest(reading.with_reading(table, reading_of(settings)))
    target = settings.target or guess.target
    taken = (*targets_of(target, table), settings.counts, settings.trials)
    features = [name for name in guess.features if name not in taken]
    spare = () if guess.target in taken else (guess.target,)
    return replace(settings, target=target, columns=settings.columns or tuple(features) or spare)
