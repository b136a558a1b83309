"""Tests, ruff and mutants for one Python module, in the sandbox."""
