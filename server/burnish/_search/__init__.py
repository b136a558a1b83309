"""The search for a witness: a short sequence of calls on which two versions of a class differ."""
