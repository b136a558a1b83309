"""Asks Gradle, through an init script, and turns its answer into the build model."""
