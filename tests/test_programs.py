"""The browser tests find Chrome where each system installs it."""

import pytest

from tests.browser.programs import chromes, found


@pytest.mark.parametrize(
    ("variable", "place"),
    [
        ("HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("LOCALAPPDATA", "Google/Chrome/Application/chrome.exe"),
    ],
)
def test_chrome_is_found_off_the_path(variable, place, tmp_path, monkeypatch):
    (chrome := tmp_path / place).parent.mkdir(parents=True)
    chrome.touch(0o755)
    monkeypatch.delenv("REGVIZ_CHROMIUM", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    assert found(each for each in chromes() if str(tmp_path) in str(each)) == str(chrome)
