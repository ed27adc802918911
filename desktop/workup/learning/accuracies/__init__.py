"""A model of one condition from a table of published test accuracies."""
