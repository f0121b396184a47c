"""`forget`: what to take out of every store for an abandoned topic."""
