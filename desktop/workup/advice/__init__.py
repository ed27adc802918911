"""From a case to advice: the decision, its futures, the ranking of tests, and when to stop."""
