"""Reading conversations that an agent appends to JSONL files, at a cost that follows the window and not the history."""
