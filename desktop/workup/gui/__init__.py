"""The window. Panels show what the controller hands them and emit intent; they calculate nothing."""
