"""Fixes that are safe to make without a model."""
