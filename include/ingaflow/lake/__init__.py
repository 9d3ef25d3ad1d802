"""The data folder: table declarations, the raw store, partitions and checks."""
