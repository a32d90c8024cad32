"""The `grundy` command: parse, ask a question, print the result."""
