"""`compact`: ways to make room that keep every distinct fact."""
