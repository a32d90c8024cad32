"""From oracles to answers: winning moves, explanations and verdicts."""
