"""Our own database: runs, candidates, changes, entries and the archive."""
