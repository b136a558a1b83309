"""Fixing compile errors, failing tests and PMD findings."""
