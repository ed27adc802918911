"""A case as a PDF, HTML, CSV or JSON file, as a note for the health record, or as a sheet for the patient."""
