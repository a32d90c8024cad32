"""The plan that the kernels of rays share with Python. Reading it does not import Numba."""

FIELDS = 9
BACK, GONE, RING, SETS, COUNTS, SLOT, FROM = range(7)
"""A segment's place in a kernel's plan: how far back its first option lies, and the one that has
just left it; the size of its ring, and where its sets and counts begin; its slot in the ring; and
three columns, from which on its offset, its step and its end lie within the box."""
STEP = 1
BLOCK = 8
"""The words that are searched at once for a mex. Sets are padded for that."""
