"""Rules on any number of piles, or on a word, read from their source into terms with folds."""
