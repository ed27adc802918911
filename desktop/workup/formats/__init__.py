"""Files in and out: one module for each network format, and setup files."""
