"""Small building blocks of panels and dialogs."""
