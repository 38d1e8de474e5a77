"""Results → scenes for the stage. No Streamlit and no model maths here."""
