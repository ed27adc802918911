"""The pyqtgraph plots, for the window and for reports."""
