"""Asks Maven or Gradle what a project is, and answers with one build model."""
