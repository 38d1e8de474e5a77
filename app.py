"""Start regviz with `streamlit run app.py`."""

from pathlib import Path

import startup

startup.prepare_server()

from regviz.ui.shell import main  # noqa: E402 - startup.py says why this comes second

main(Path(__file__).parent)
