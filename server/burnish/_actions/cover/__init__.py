"""Loops 4 and 5: new tests, from a model and from the search, and the mutants that they kill."""
