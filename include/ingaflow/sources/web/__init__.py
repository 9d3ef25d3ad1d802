"""Safe and polite HTTP, shared by every source."""
