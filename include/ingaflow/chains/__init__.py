"""Links between one pair's effect and a later pair's cause."""
