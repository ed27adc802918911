"""One reader for each of the other programs' network formats, and what the readers share."""
