"""The `regviz` command: `streamlit run` on the app, wherever it is installed."""

import sys
from pathlib import Path

from streamlit.web import cli as streamlit_cli


def app_script() -> Path:
    """Find app.py: inside the package when it came from a wheel, beside it in a checkout.

    In both places the .streamlit folder lies next to it, which is how Streamlit finds the theme.
    """
    package = Path(__file__).resolve().parent
    bundled = package / "_app" / "app.py"
    return bundled if bundled.is_file() else package.parent / "app.py"


def main() -> None:
    """Start the app, passing the command's flags on to `streamlit run`."""
    streamlit_cli.main(["run", str(app_script()), *sys.argv[1:]], prog_name="streamlit")
