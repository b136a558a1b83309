"""Asks Maven, through a small extension, and turns its answer into the build model."""
