"""Guessing the law of a game, and proving it from the rules."""
