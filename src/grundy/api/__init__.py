"""The questions that a user can ask."""
