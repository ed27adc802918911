"""A case as a PDF, HTML, CSV or JSON file, or as a short note."""
