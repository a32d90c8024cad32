"""Arguments that a person can follow, for laws that are already proved."""
