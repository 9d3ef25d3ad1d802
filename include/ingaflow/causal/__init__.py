"""Sentences into cause-effect pairs and factor spans."""
