"""Start regviz with `streamlit run app.py`."""

from regviz.ui.shell import main

main()
