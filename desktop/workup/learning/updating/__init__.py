"""Updating a model's tables from new cases, weighed against its sample sizes."""
