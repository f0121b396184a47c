"""Sizes past which input is skipped or refused. Each is far above real use."""

MESSAGE_BYTES = 1_000_000
ANSWER_BYTES = 2_000_000
MEMORY_FILE_BYTES = 2_000_000
REPORT_BYTES = 20_000_000
CONFIG_BYTES = 1_000_000
