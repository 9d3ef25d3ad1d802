"""Analysts' questions, answered from the published tables."""
