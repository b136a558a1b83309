"""The one gate that every proposal passes."""
