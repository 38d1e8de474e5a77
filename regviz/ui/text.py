"""Users' text stays text."""

import re


def literal(words: str) -> str:
    """Markdown that shows exactly these words."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(words.split()))
    # Streamlit finds emoji, icons, addresses and arrows even in escaped text. A word joiner,
    # which has no width, stops that.
    return re.sub(r"(\\[:@<>-]|www)(?=\S)", "\\1\u2060", escaped)
