"""Digits, strings and nested constants in the typed form, against the generator."""

import itertools

import pytest
from helpers import by_definition, compiled, facts, load

from grundy.rules import integers, interpret, read_game

DATA = """
GRID = [[(3 * r + c * c) % 5 for c in range(12)] for r in range(12)]
EDGES = {v: [(w, v * w % 4) for w in range(v) if (v + w) % 3] for v in range(40)}
FLOOR = {(y, x) for y in range(-2, 40) for x in range(5) if (y * y + x) % 3}
WORDS = ["ab" * (k % 4) + "c" * (k % 3) for k in range(40)]
TURNS = "TA" * 20 + "T" * 50
SIZES = [k * k % 7 for k in range(40)]
"""
BODIES = [
    "s = str(n * 107)\nfor i in range(len(s)): yield int('0' + s[:i] + s[i + 1:]) % (n + 1) // 2",
    "for c in str(n * n):\n    if c not in '05': yield max(n - int(c), 0)",
    "yield from (n - k for k in range(1, n + 1) if str(11 * k) == str(11 * k)[::-1])",
    "yield int(str(n * 100 + 7)[::-1][-2:]) % n",
    "if str(n * 13).count('1') or '3' in str(n) or str(n)[0] < '2': yield n - 1",
    "yield sum(map(int, str(n * 999)[1:-1])) % n",
    "if str(n)[-1:] + '1' != '21': yield ord(str(n)[0]) % n",
    "yield sum(d for row in GRID[n % 5 : n // 3] for d in row[-n // 9 :]) % n",
    "yield GRID[n % 12][-1 - n % 7] % n",
    "for w, letter in EDGES[n]:\n    if letter: yield w",
    "yield from (k for k in range(n) if (k - 3, n % 6) in FLOOR)",
    "if WORDS[n][:2] == 'ab' or 'c' in WORDS[-n]: yield len(WORDS[n]) % n",
    "if TURNS[3 * n : 3 * n + 1] == 'Takahashi'[0]: yield n - 1",
    "for x in range(1, 4): yield sum(SIZES[n : n + x]) % n",
    "if ''.join(chr(97 + n % k) for k in (2, 3)) < 'bb': yield n // 2",
]


@pytest.mark.parametrize("body", BODIES)
def test_the_form_has_the_moves_of_the_generator(body):
    inner = "".join(f"        {line}\n" for line in body.splitlines())
    game = load(f"{DATA}@game\ndef g(n):\n    if n:\n{inner}")
    form = read_game(game, integers(1))
    for n in range(40):
        assert [*interpret(form, [n])] == [*game.options((n,))], n


def test_they_compile():
    inner = "".join(f"        {x}\n" for x in itertools.chain(*map(str.splitlines, BODIES)))
    game = load(f"{DATA}@game\ndef g(n):\n    if n:\n{inner}")
    assert facts(compiled(game, (range(40),))) == facts(by_definition(game, (range(40),)))
