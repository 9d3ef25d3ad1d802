"""Product pages into attribute, condition and value."""
