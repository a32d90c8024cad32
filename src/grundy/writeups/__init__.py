"""Written solutions: from arguments, theorems and tables to the blocks of a document."""
