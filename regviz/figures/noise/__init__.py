"""The Noise page's scenes, one for each tab."""
