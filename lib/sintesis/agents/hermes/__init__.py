"""All that we know about Hermes Agent."""
