"""Marked homework: variants of the exercises, as files for Moodle, Canvas and paper."""
