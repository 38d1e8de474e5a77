"""The models: one file for each, which reads like the textbook."""
