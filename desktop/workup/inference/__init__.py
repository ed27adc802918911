"""Exact inference in numpy: posteriors, sampling, and solving many futures in one elimination."""
