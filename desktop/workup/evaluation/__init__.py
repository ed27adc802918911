"""Advice on many cases, and how good it was: batch, simulation and validation."""
