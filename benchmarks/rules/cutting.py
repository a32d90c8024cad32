"""Cut a sheet in two, leaving no strip of width 1: each move is a split."""

from grundy import game, split


@game
def cutting(w, h):
    for k in range(2, w - 1):
        yield split((k, h), (w - k, h))
    for k in range(2, h - 1):
        yield split((w, k), (w, h - k))
