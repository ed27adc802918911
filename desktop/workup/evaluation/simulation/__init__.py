"""Runs criteria and pathways on the same cases, to compare what they cost and how often they are right."""
