"""Pure functions on words, sentences and dates."""
