"""The `plan` criterion: the cheapest route to a settled decision."""
