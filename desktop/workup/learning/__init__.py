"""Models from tables: building, refitting and updating."""
