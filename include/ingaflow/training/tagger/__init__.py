"""Training the tagger, and the scores that only it has."""
