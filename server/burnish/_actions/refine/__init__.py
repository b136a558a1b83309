"""A repair, clean-ups and new tests in turn, on one class."""
