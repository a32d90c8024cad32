"""Ways to label positions with nim-values or outcomes. `solver` chooses among them."""
