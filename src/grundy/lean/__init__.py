"""Proofs in Lean 4, which trust neither grundy nor its provers.

Each file in `prelude/` has definitions, then the line `-- proofs`, and then lemmas about them.
"""
