"""From a model's answer to a report that a person can decide."""
