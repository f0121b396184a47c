"""Prompt templates. A file of the same name in `prompts/` in the Sintesis home overrides one."""
