"""A lesson on the stage: its banner, and the live numbers in its answer."""
