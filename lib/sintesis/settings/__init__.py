"""What the user can configure, and how it is read."""
