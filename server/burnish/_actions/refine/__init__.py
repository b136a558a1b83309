"""The five loops in order, on one class."""
