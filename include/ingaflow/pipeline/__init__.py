"""The steps that the DAGs and the command line both call."""
