"""Laws that fit a table. Nothing here is trusted: a wrong guess only costs time."""
