"""The nim-values of take-and-break games, heap after heap.

A kernel call keeps no state and is short, so a second core needs only a Python thread. Sets of
values are *planes*, with a byte for each heap and eight values. A shift by a rare heap is then an
unaligned load, and one plane's window fits the first-level cache.
"""
