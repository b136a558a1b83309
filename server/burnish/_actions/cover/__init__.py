"""New tests, from a model and from the search, and the mutants that they kill."""
