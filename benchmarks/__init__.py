"""The benchmarks. Run them with `python3 run.py bench`."""
