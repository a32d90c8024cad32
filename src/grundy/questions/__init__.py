"""The questions. Each checks what it is asked, puts the engines to work, and returns a result."""
