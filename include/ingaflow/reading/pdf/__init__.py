"""PDF files: two readers of lines, and the layout that makes paragraphs of them."""
