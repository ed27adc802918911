"""The case, its record, and undo."""
