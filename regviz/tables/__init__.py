"""Files ↔ data sets: bytes → a grid of cells → a table → the chosen columns as numbers."""

from regviz.core.columns.table import Reading, Table
from regviz.tables.choice import to_dataset
from regviz.tables.guess import suggest, suggest_model
from regviz.tables.reading import load, read_table
from regviz.tables.sets import SETS
from regviz.tables.writing import to_csv

__all__ = [
    "SETS",
    "Reading",
    "Table",
    "load",
    "read_table",
    "suggest",
    "suggest_model",
    "to_csv",
    "to_dataset",
]
