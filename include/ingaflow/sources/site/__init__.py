"""Company sites: from a home page to its filings, with no rule for any one company."""
