"""Benchmarks and training. Run `python -m bench` and `python -m bench.train` from the repository's root."""
