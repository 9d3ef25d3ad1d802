"""fastText vectors and IDF for the paper's method of linking."""
