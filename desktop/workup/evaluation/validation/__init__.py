"""Scores one criterion's advice against the recorded diagnoses of past cases."""
