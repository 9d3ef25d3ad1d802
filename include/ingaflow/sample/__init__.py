"""Fictional filings, news and company sites for the demo, the tests and the benchmarks."""
