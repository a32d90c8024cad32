"""Saved proofs, and their checker."""
