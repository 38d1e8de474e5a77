"""Lessons as static pages, which answer each event from scenes that were made beforehand."""
