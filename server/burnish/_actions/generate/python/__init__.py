"""Generation for Python: one module and its pytest tests."""
