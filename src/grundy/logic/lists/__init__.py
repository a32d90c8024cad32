"""Formulas about a list of any length, and a procedure that shows them false."""
