"""Collection: local files, company sites, EDINET and feeds, into the raw store."""
