"""Games, positions and ranges as people type them."""
