"""The `ingaflow` command: one module for each subcommand."""
