"""The rules. Each says what it observes of a change, and knows nothing of its intent."""
