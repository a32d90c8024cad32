from grundy import game


@game
def tokens(n):
    """Take 1 or 4 tokens. Whoever takes the last one wins."""
    for take in (1, 4):
        if take <= n:
            yield n - take
