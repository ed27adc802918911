"""Repairs from the columns of a fault matrix or a knowledge table."""
