"""Changes that make a check pass without solving the problem."""
