"""The ways to answer. Each proposes a cost, and `plan.py` chooses."""
