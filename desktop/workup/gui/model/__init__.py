"""The model: the pages on which it is edited, compared and validated."""
