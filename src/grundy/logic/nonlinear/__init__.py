"""Products, divisors, powers and roots of unknowns, which no procedure decides.

A formula is *relaxed* to a linear one that has a model whenever it has one. So if the relaxed
formula has none, neither has the first. Variables are never negative.
"""
