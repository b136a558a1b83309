"""Facts about Python source, from the standard library's parser. Nothing here runs it."""
