"""All that we know of Claude Code: its transcripts as a source, and its memory as folders."""
