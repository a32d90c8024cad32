"""One tree for a written solution, and a renderer for each format."""
