"""Büchi's decision procedure: formulas as automata that read their variables' digits in step."""
