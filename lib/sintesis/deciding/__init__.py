"""What is pending, and what becomes of a choice."""
