"""How many secrets the redactor misses, and how much ordinary text it hides."""
