"""All that we know of OpenClaw. Checked against 2026.9.6 (SQLite) and 2026.7.35 (JSONL)."""
