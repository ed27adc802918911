"""Numbers and sentences shared by every front end."""
