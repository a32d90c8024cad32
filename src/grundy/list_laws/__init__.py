"""Finding and proving laws for any number of piles, and for every word."""
