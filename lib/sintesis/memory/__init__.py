"""The stores, the one writer that changes them, and the record of what they held."""
