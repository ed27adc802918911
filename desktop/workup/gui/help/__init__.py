"""The essentials of the manual, for use offline."""
