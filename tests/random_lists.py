"""Random rules on piles and on words, random laws, and a brute force for both."""

import functools
import itertools
import math
import operator
import re

from helpers import load

_LOOPS = [
    "for i, p in enumerate(piles):",
    "for i in range(len(piles)):\n    p = piles[i]",
    "for i in range(1, len(piles)):\n    p = piles[i]",
    "for i in range(0, len(piles), 2):\n    p = piles[i]",
    "for i in reversed(range(len(piles))):\n    p = piles[i]",
    "for i, p in enumerate(piles[:2]):",
    "for i, p in enumerate(piles[1:], 1):",
]
_TESTS = [
    *["True"] * 5,
    "p == max(piles)",
    "p == min(piles)",
    "p % 2",
    "not any(piles[:i])",
    "all(x <= p for x in piles[i:])",
    "i == len(piles) - 1",
    "sum(piles) % 3 != 1",
    "piles.count(p) == 1",
    "i and piles[i - 1] < p",
]
_TAKES = [
    "range(1, p + 1)",
    "range(1, p + 1)",
    "(1, 2)",
    "[1]",
    "range(1, 4)",
    "range(1, p + 1, 2)",
]
_SPELLINGS = [
    "yield piles[:i] + (p - k,) + piles[i + 1:]",
    "yield (*piles[:i], p - k, *piles[i + 1:])",
    "after = list(piles)\nafter[i] -= k\nyield tuple(after)",
    "yield tuple(x - k * (j == i) for j, x in enumerate(piles))",
    "yield piles[:i] + (p - k,) * (p > k) + piles[i + 1:]",
    "after = [*piles]\ndel after[i]\nafter.append(p - k)\nyield tuple(after)",
    "yield tuple(sorted(piles[:i] + (p - k,) + piles[i + 1:]))",
]
_OTHER_CHANGES = [
    "after = list(piles)\nafter[i] -= k\nif i:\n    after[i - 1] += k\nyield tuple(after)",
    "if p > k:\n    yield piles[:i] + (k, p - k) + piles[i + 1:]",
    "yield piles[:i] + piles[i + 1:]",
    "yield tuple(max(x - k, 0) for x in piles)",
    "yield piles[i + 1:] + piles[:i] + (p - k,)",
]


def _within(head, body):
    return head + "\n" + "".join(f"    {line}\n" for line in body.splitlines())


def pile_rules(rng):
    change = rng.choice(_SPELLINGS if rng.random() < 0.7 else _OTHER_CHANGES)
    takes = _within(f"for k in {rng.choice(_TAKES)}:", _within("if k <= p:", change))
    test = rng.choice(_TESTS)
    body = rng.choice(
        [
            _within(f"if {test}:", takes),
            _within(f"if not ({test}):", "continue") + takes,
            _within(f"if p and {test}:", takes + "break"),
        ]
    )
    loop = rng.choice(_LOOPS[: 2 if rng.random() < 0.5 else None])
    return _within(f"@game(misere={rng.random() < 0.2})\ndef g(*piles):", _within(loop, body))


def word_rules(rng):
    body = ""
    for _ in range(rng.randint(1, 2)):
        old = "".join(rng.choices("ab", k=rng.randint(1, 3)))
        new = "".join(rng.choices("ab", k=rng.choice([0, len(old) - 1, len(old), len(old)])))
        old, new = (old, new) if (len(new), new) < (len(old), old) else (new, old)
        old = old + "b" * (old == new)
        test = rng.choice([f"s[i:i + {len(old)}] == {old!r}", f"s.startswith({old!r}, i)"])
        move = f"yield s[:i] + {new!r} + s[i + {len(old)}:]"
        body += rng.choice(
            [
                *[_within("for i in range(len(s)):", _within(f"if {test}:", move))] * 3,
                _within(f"if {old!r} in s:", f"yield s.replace({old!r}, {new!r}, 1)"),
                _within(f"if s.endswith({old!r}):", f"yield s[:-{len(old)}] + {new!r}"),
                _within(f"i = s.rfind({old!r})\nif i >= 0:", move),
            ]
        )
    return _within(f"@game(alphabet='ab', misere={rng.random() < 0.2})\ndef g(s: str):", body)


def list_game(rng):
    return load(rng.choice([pile_rules, pile_rules, word_rules])(rng))


def number(rng):
    """An expression in `piles`."""
    part = rng.choice(["piles"] * 4 + ["piles[1:]", "piles[::2]", "piles[:-1]", "piles[1::2]"])
    body = rng.choice(["p", "p", "p % 2", "p % 3", "p // 2", "(p > 1)", "min(p, 2)"])
    each = f"{body} for p in {part}" + rng.choice(["", "", " if p", " if p % 2 == 0"])
    return rng.choice(
        [
            f"sum({each})",
            f"nim_sum({each})",
            f"max(({each}), default=0)",
            f"min(({each}), default=0)",
            f"len({part})",
            f"{part}.count({rng.randint(0, 2)})",
            f"next(({each}), 0)",
            "piles.count(max(piles, default=0))",
        ]
    )


def law(rng, depth=1):
    if depth and rng.random() < 0.6:
        return f"({law(rng, depth - 1)} {rng.choice(['and', 'or'])} {law(rng, depth - 1)})"
    tests = ["== 0", "!= 0", "% 2 == 0", "% 2 == 1", "% 3 == 1", "> 1", f"<= {number(rng)}"]
    return f"{number(rng)} {rng.choice(tests)}"


def holds(text, **names):
    known = {
        "nim_sum": lambda items: functools.reduce(operator.xor, items, 0),
        "fullmatch": re.fullmatch,
        "isqrt": math.isqrt,
        "gcd": math.gcd,
    }
    return eval(text, known | names)


def small_lists(longest=4, largest=3):
    """In the order of counterexamples."""
    rows = (x for n in range(longest + 1) for x in itertools.product(range(largest + 1), repeat=n))
    return sorted(rows, key=lambda row: (len(row), sum(row), row))


def small_words(alphabet="ab", longest=7):
    return ["".join(x) for n in range(longest + 1) for x in itertools.product(alphabet, repeat=n)]


def small_positions(game):
    """Each as the arguments of the rules, and as the names of a law."""
    if game.alphabet:
        return [((s,), {"s": s}) for s in small_words(game.alphabet)]
    return [(piles, {"piles": piles}) for piles in small_lists()]


def loser(game):
    """Whether the player to move loses, by the generator alone."""

    @functools.cache
    def loses(*position):
        moves = [(x,) if game.alphabet else x for x in game.rules(*position)]
        return not any(loses(*x) for x in moves) if moves else not game.misere

    return loses
