"""Findings from what people type or paste, and from the cells of a table's row."""
