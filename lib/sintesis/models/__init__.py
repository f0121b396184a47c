"""Pretrained models that run on this machine, in NumPy, which spares users a deep-learning runtime."""
