"""What only reads our records: `status`, `log` and `recall`."""
