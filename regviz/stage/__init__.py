"""Scene → browser: the JavaScript, and the saved page. It needs no Streamlit."""
