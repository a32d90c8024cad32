"""Dense tables, filled by machine code that is compiled from the typed form."""
