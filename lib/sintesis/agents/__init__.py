"""Where messages come from and where memory lives: sources, stores, and all that we know of each agent."""
