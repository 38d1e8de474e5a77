"""Find the programs that tests drive. Without one its tests skip, unless CI is set."""

import os
import shutil
from pathlib import Path

import pytest

WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")


def chromes(prefer_headless_shell=False):
    """The names and places of Chromium and Chrome, unless REGVIZ_CHROMIUM names one.

    The headless shell is the same engine without the browser's windows, so its tabs open sooner.
    """
    if chosen := os.environ.get("REGVIZ_CHROMIUM"):
        return [chosen]
    macos = [
        Path(home, "Applications", f"{name}.app", "Contents", "MacOS", name)
        for home in ("/", Path.home())
        for name in ("Google Chrome", "Chromium")
    ]
    folders = filter(None, map(os.environ.get, WINDOWS_FOLDERS))
    windows = [Path(folder, "Google", "Chrome", "Application", "chrome.exe") for folder in folders]
    shell = ["chromium-headless-shell"] if prefer_headless_shell else []
    return [*shell, "chromium", "chromium-browser", "google-chrome", "chrome", *macos, *windows]


def found(names):
    """The path of the first of these that is installed, if any is."""
    return next(filter(None, map(shutil.which, map(str, names))), None)


def needed(*names):
    """The same, for a test that cannot do without."""
    if (path := found(names)) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed.")
    return path
