"""What the methods share: problems, the context of a question, costs, and common work."""
