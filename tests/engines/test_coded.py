"""Sets, strings and sparse positions in the compiled table, and the structure that searches use."""

import random
from unittest import mock

import pytest
from helpers import brute_labels, defined_label, examples, load, rules, without
from hypothesis import given
from random_rules import seeds

from grundy import RulesError, count, solve
from grundy.engines import table as tables
from grundy.engines.compiled.filler import Filler
from grundy.engines.table import TableOracle
from grundy.model.convention import Play
from grundy.rules import integers, read_game
from grundy.runtime.budget import Budget
from grundy.shortcuts.sieve import Sieve, takes_of

SET_MOVES = [
    "for x in s:\n    if (x + n) % {a} and n: yield s - {{x}}, n - 1",
    "for x in sorted(s):\n    if x + {a} in s: yield s - {{x, x + {a}}}, n",
    "if len(s) > {a}: yield s - {{max(s)}}, n",
    "if s and n >= min(s): yield s - {{min(s)}}, n - min(s)",
    "if n and {a} not in s: yield s | {{{a}}}, n - 1",
]
WORD_MOVES = [
    "for i in range(len(s) - 1):\n    if s[i] == s[i + 1]: yield s[:i] + s[i + 2:], n",
    "for i, c in enumerate(s):\n    if c == 'a': yield s[:i] + 'b' + s[i + 1:], n",
    "if len(s) >= {a} and n: yield s[{a}:], n - 1",
    "if s and s[0] != s[-1]: yield s[:-1], n",
    "if s.count('b') > {a}: yield s[1:], n",
]
SPARSE_MOVES = [
    "if s: yield s // {a}, n",
    "if s and n: yield s // 1000 + n % {a}, n - 1",
    "if s > 10**6: yield s // 10**4 - {a}, n",
    "if n >= {a}: yield s, n - {a}",
]
STRETCH_MOVES = [
    "if s: yield s[1:], n",
    "if len(s) > {a} and s[0] != s[-1]: yield s[:-{a}], n",
    "if n and len(set(s)) > 2: yield s[len(s) // {a}:], n - 1",
    "for x in set(s):\n    if n and s.count(x) == {a}: yield s[2:-2], n - 1",
    "for i in range(len(s) - 1):\n    if s[i] == s[i + 1] == s[0]: yield s[i + 1:], n",
]
ROW = tuple(random.Random(0).choices(range(5), k=40))
KINDS = {
    "long word": (STRETCH_MOVES, ("".join("abcde"[x] for x in ROW), 2)),
    "long row": (STRETCH_MOVES, (ROW, 2)),
    "set": (SET_MOVES, (frozenset(range(1, 9)), 4)),
    "word": (WORD_MOVES, ("abaabbaaab", 3)),
    "sparse": (SPARSE_MOVES, (10**15, 9)),
}


def compiled_soon(game, start, play, pruned=False):
    """The search hands over once it has met a few positions."""
    soon = mock.patch.multiple(tables, _GLANCE=150, _PRUNED_STEPS=0)
    with soon, mock.patch.object(Filler, "start_up_steps", return_value=0), Budget() as budget:
        oracle = TableOracle((game,), play, budget, pruned)
        return oracle.label(*start), oracle.method


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("kind", KINDS)
@examples(12)
@given(seed=seeds)
def test_random_games(kind, seed):
    rng, (moves, start) = random.Random(seed), KINDS[kind]
    body = "\n".join(move.format(a=rng.randint(2, 4)) for move in rng.sample(moves, 3))
    game, misere = rules(body, "@game\ndef g(s, n):"), rng.random() < 0.3
    expected = brute_labels(game, [start], misere)[start]
    play = Play.MISERE if misere else Play.VALUES
    assert compiled_soon(game, start, play)[0] == expected
    assert compiled_soon(game, start, play, pruned=True)[0] == min(expected, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_does_compile(kind):
    moves, start = KINDS[kind]
    game = rules("\n".join(move.format(a=2) for move in moves), "@game\ndef g(s, n):")
    expected = brute_labels(game, [start])[start]
    assert compiled_soon(game, start, Play.VALUES) == (expected, "compiled table")


@examples(12)
@given(seed=seeds)
def test_a_long_word_is_split_into_any_number_of_parts(seed):
    rng = random.Random(seed)
    letters = rng.choice(["sorted(set(s))", "set(s)", "(c for c in 'abcdef' if c in s)"])
    parts = rng.choice(
        [
            "filter(None, s.split(c))",
            "s.split(c)",
            "(piece[1:] for piece in s.split(c) if len(piece) > 1)",
            "[piece for piece in s.split(c) if len(piece) % 3]",
        ]
    )
    game = rules(f"for c in {letters}:\n    yield split(*{parts})", "@game\ndef g(s):")
    start = ("".join(rng.choices("abcdef", k=300)),)
    expected = brute_labels(game, [start])[start]
    assert compiled_soon(game, start, Play.VALUES) == (expected, "compiled table")


@examples(20)
@given(seed=seeds)
def test_the_sieve(seed):
    rng = random.Random(seed)
    takes, misere = rng.sample(range(1, 400), rng.randint(70, 150)), rng.random() < 0.5
    game = load(f"T = {takes}\n@game\ndef g(n):\n for t in T:\n  if t <= n: yield n - t")
    labels = brute_labels(game, [(n,) for n in range(600)], misere)
    sieve = Sieve(takes_of(read_game(game, integers(1))), misere, Budget())
    assert all(sieve.label(*start) == min(label, 1) for start, label in labels.items())


def test_a_long_list_of_takes_is_sieved():
    game = load("""
    T = [k * k + 2 for k in range(500)]

    @game
    def g(n):
        for t in T:
            if t > n:
                break
            yield n - t
    """)
    with without("take-and-break code", "law", "pattern", "search for outcomes", "table"):
        found = count(game, range(10**5), outcome_only=True)
    assert "sieve" in found.method
    assert found.P == count(game, range(10**5)).P


@examples(20)
@given(seed=seeds)
def test_equal_parts_cancel_in_pairs(seed):
    rng = random.Random(seed)
    least, more = rng.randint(1, 3), rng.choice(["", ", n % 2", ", 1, 1"])
    game = rules(
        f"for k in range(2, n + 1):\n    if n % k == 0 and n // k >= {least} and n > 1:\n"
        f"        yield split(*[n // k] * k{more})"
    )
    expected = brute_labels(game, [(n,) for n in range(60)])
    assert all(defined_label(game, start) == label for start, label in expected.items())


def test_a_split_into_a_billion_equal_parts_is_never_built():
    game = rules("if n > 1 and n % 10**9 == 0: yield split(*[n // 10**9] * 10**9)")
    assert solve(game(10**18), moves=0, memory_limit=2 * 10**8).value == 1


@pytest.mark.parametrize("outcome_only", [False, True])
def test_a_class_with_no_equality_gets_a_message(outcome_only):
    game = load("""
    class Heap:
        def __init__(self, n):
            self.n = n

    @game
    def g(heap):
        for take in (1, 2, 3):
            if take <= heap.n:
                yield Heap(heap.n - take)

    g = g, Heap
    """)
    game, heap = game
    assert solve(game(heap(6))).value == 2
    with pytest.raises(RulesError, match="a Heap, and that class has no __eq__"):
        solve(game(heap(80)), outcome_only=outcome_only)
