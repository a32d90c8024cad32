"""What questions return, and how it is written as text, JSON and files."""
