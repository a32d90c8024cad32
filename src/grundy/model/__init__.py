"""Games, positions, moves and limits."""
