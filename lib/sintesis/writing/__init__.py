"""The one writer, with its history, trash, undo and purge."""
