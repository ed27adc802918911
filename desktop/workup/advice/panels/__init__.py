"""Tests that are ordered together, and the search for good sets of them."""
