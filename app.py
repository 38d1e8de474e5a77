"""Start regviz with `streamlit run app.py`."""

from pathlib import Path

from regviz.ui.shell import main

main(Path(__file__).parent)
