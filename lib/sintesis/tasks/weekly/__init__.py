"""The Monday run."""
