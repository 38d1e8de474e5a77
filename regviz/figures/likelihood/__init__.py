"""The Likelihood page's scenes, one for each tab."""
