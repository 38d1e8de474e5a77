"""The Redundancy page's scenes, one for each tab."""
