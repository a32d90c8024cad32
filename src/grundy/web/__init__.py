"""The local page: a server that only passes jobs on, and workers that answer them.

Workers keep no state but caches, so a match is replayed from its steps and any may be killed.
"""
