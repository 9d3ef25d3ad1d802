"""What `ingaflow train` and `ingaflow evaluate` do for each `--task`."""
