"""Runs criteria on the same cases, to compare what they cost and how often they are right."""
