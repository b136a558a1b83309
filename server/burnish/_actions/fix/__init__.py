"""Loops 1 to 3: repairing compile errors, failing tests and PMD findings."""
