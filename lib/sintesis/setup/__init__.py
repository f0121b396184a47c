"""The first day: `init` and `demo`."""
