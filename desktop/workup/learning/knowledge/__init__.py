"""Models from knowledge tables, which say how often each diagnosis shows each finding."""
