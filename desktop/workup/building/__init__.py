"""Setups and networks made from less than a full model."""
