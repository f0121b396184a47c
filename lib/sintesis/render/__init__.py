"""Prompts and reports, from their templates."""
