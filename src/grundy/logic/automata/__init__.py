"""Büchi's decision procedure: formulas as automata that read their variables' digits in step.

The highest digit comes first, which suits Zeckendorf numeration and base k alike.
"""
