"""The methods of `Sintesis`, by subject. An idle tick loads them all, so each imports what it needs when called."""
