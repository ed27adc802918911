"""Tests a model's figures against new cases, for `update` and `validate`."""
