"""One module for each page. A route is named after its template."""
