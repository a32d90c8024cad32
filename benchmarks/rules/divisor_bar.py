"""Offers, a `where`, a helper, a while loop and division."""

from grundy import game, offer


def fair(piece, whole):
    return whole % piece < 3


@game(where="n >= 1 and m >= 1")
def divisor_bar(n, m):
    k = 1
    while k < n:
        if fair(k, n):
            yield offer((k, m), (n - k, m))
        k += 1
    for k in range(1, m):
        if fair(k, m):
            yield offer((n, k), (n, m - k))
