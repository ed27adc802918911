"""One visible part of the window per file. Panels never import each other."""
