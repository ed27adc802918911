"""The New model wizard: from a table to a setup."""
