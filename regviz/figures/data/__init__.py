"""The Data page's scenes."""
