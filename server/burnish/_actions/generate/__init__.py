"""From a description to tested code."""
