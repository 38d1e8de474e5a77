"""A table's cells → numbers, dates or labels. Files, DataFrames and `predict` all read so."""
