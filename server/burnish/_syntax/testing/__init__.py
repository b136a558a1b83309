"""Reading, converting and splicing the source of Java tests."""
