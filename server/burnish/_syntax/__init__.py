"""Facts about Java source, from tree-sitter."""
