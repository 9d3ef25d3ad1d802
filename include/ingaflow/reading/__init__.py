"""Bytes of a PDF, HTML page, XBRL zip or record file, into documents and sentences."""
