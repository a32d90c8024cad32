"""The typed form yields what the generator yields."""

import itertools
import linecache
import random

import pytest
from helpers import examples, load
from hypothesis import assume, given
from random_rules import any_program, dressed_program, seeds

from grundy import RulesError, game, games, solve
from grundy.errors import NotPlainError
from grundy.model.options import targets
from grundy.rules import FormError, flatten, form, integers, interpret, read_game, unflatten


def run(options):
    """The options, flat; or "error" if they end in one."""
    try:
        return [(type(o), [tuple(flatten(target)) for target in targets(o)]) for o in options]
    except (RulesError, FormError):
        return "error"


def assert_same_moves(rules, shape, points):
    typed = read_game(rules, shape)
    for point in points:
        expected = run(rules.options(unflatten(shape, iter(point))))
        assert run(interpret(typed, point)) == expected, point


@examples(90)
@given(seeds)
def test_random_programs(seed):
    rng = random.Random(seed)
    points = [(rng.randint(-4, 12), rng.randint(-4, 12)) for _ in range(12)]
    assert_same_moves(load(any_program(rng)), integers(2), points)


@examples(120)
@given(seeds)
def test_random_programs_that_are_wrapped_or_made(seed):
    rng = random.Random(seed)
    points = [(rng.randint(-4, 12), rng.randint(-4, 12)) for _ in range(8)]
    try:
        assert_same_moves(load(dressed_program(rng)), integers(2), points)
    except NotPlainError:  # A list is changed while it is held, or has no fixed length.
        assume(False)


PLAIN = {
    "a set of constants": "k = 17\nfor t in {k, 9, 1, 33, 8, 1, 16}:\n yield p[0] - t, p[1], p[2]",
    "slices": "for i in range(3):\n yield p[:i] + (p[i] - 1,) + p[i + 1:]",
    "stars": "for i, x in enumerate(p):\n yield (*p[:i], x // 2, *p[i + 1:])",
    "item assignment": "for i, j in combinations(range(len(p)), 2):\n"
    " q = list(p)\n q[i], q[j] = q[j], q[i] - 1\n yield tuple(q)",
    "index by position": "q = list(p)\nq[p.index(max(p))] -= 1\nyield q",
    "comprehension": "for k in range(1, min(p) + 1):\n yield tuple(x - k for x in p)",
    "zip": "for d in product((0, 1), repeat=3):\n if any(d):\n"
    "  yield tuple(x - y for x, y in zip(p, d))",
    "product of ranges": "for q in product(*[range(x) for x in p]):\n yield q",
    "permutations": "yield from permutations(p)",
    "sorted pairs": "(x, i), *_ = sorted([(x, i) for i, x in enumerate(p)])\nyield x, i, 0",
    "append": "q = []\nfor x in reversed(p):\n q.append(x + 1)\nyield q",
    "list grows as it loops": "q = [1]\nfor x in q:\n if len(q) < 3:\n  q += [x + p[0]]\nyield q",
    "lists that meet": "q = [1, 2, 3] if p[0] else [4, 5, p[1]]\nyield q",
    "repeated split": "yield split(*[p] * (p[0] - 1))",
    "returned list": "return [(k, 0, 0) for k in range(p[0]) if k != p[1]]",
    "returned generator": "return ((k, 0, 0) for k in range(p[0]))",
    "nested function": "def less(k):\n return p[0] - k, p[1], last\nlast = p[2]\nyield less(2)",
    "lambda": "half = lambda x, by=2: x // by\nyield half(p[0]), half(p[1], 3), half(9, p[2])",
    "walrus": "if (total := sum(p)) > 2:\n yield total, 0, 0",
    "set display": "for k in {100, 9, 1, 64}:\n yield k, 0, 0\n if k < p[0] * 4:\n  break",
    "dictionary": "yield COSTS[p[0]], p[1] in COSTS, sum(COSTS)",
    "long table": "for s in SQUARES:\n if s > p[0] * 9:\n  break\n yield s, s in ODD, SQUARES[-s]",
    "cached helper": "if is_prime(sum(p)):\n yield 0, 0, 0",
    "module attribute": "yield math.isqrt(p[0]), math.gcd(*p), math.prod(p)",
    "import inside": "from math import isqrt as root\nyield root(p[0]), 0, 0",
    "assert and raise": "assert p[0] < 3\nif p[1] == 2:\n raise ValueError(f'{p}')\nyield p",
    "dropped error": "yield (1 // p[0], 5)[1], 0, 0",
    "swap in a loop": "x, y = 0, 1\nwhile y < p[0] * 5:\n x, y = y, x + y\n yield x, y, 0",
    "counter after its loop": "k = -1\nfor k in range(p[0]):\n pass\nyield k, 0, 0",
    "long ranges": "if range(p[0] << 70):\n for k in reversed(range(p[1] << 70)):\n"
    "  yield k, 0, 0\n  break",
    "returned value": "yield p\nif p[0] == 2:\n return p[1]\nif p[0] == 1:\n return None",
    "wrong unpacking": "x, y = p\nyield x, y, 0",
}
CONSTANTS = """
COSTS = {0: 5, 1: 7, 3: 2}
SQUARES = [k * k for k in range(500)]
ODD = set(range(1, 99, 2))
@cache
def is_prime(n):
    return n > 1 and all(n % d for d in range(2, isqrt(n) + 1))
"""


def piles_game(body):
    return load(CONSTANTS + "@game\ndef g(*p):\n" + "".join(f" {x}\n" for x in body.splitlines()))


@pytest.mark.parametrize("body", PLAIN.values(), ids=PLAIN)
def test_each_construct(body):
    assert_same_moves(piles_game(body), integers(3), itertools.product(range(4), repeat=3))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("yield p\nprint(p)", "call print"),
        ("yield p\nyield p[0] / 2, 0, 0", "divide with /"),
        ("yield p\nyield p[1:]", "another length"),
        ("yield p\nyield p[: p[0]]", "slice that depends on the position"),
        ("yield p\nyield tuple(x for x in p if x)", "length"),
        ("yield p\nyield p[0] ** 0.5, 0, 0", "0.5"),
        ("yield p\nSQUARES.append(1)", "SQUARES.append|long|change"),
        ("yield p\nCOSTS[1] = 2", "change"),
        ("yield p\nglobal ODD", "global"),
        ("yield p\nit = enumerate(p)", "iterator"),
        ("if p[0]: x = 1\nyield x, 0, 0", "may not be set"),
        ("x, y = [1], [2]; z = x if p[0] else y\nx[0] = 5; yield z[0], 0, 0", "change|depends"),
        ("def f(n): return n and f(n - 1)\nyield f(p[0]), 0, 0", None),
    ],
)
def test_what_is_not_plain_is_named_with_its_line(body, reason):
    with pytest.raises(NotPlainError, match=reason or "recursive") as caught:
        read_game(piles_game(body), integers(3))
    assert str(caught.value).endswith(body.splitlines()[1 if reason else 0])


def test_a_tuple_of_fixed_length_is_a_coordinate():
    rules = load("""
        @game
        def g(cards, total):
            for i, left in enumerate(cards):
                if left:
                    yield cards[:i] + (left - 1,) + cards[i + 1:], total + i
    """)
    assert_same_moves(rules, (integers(2), None), itertools.product(range(3), repeat=3))


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        *((g, 1) for g in (games.nim, games.twenty_one, games.subtraction(range(2, 60, 3)))),
        *((g, 1) for g in (games.turning_turtles, games.twins.rows, games.subtraction_coins(1, 3))),
        *((g, 2) for g in (games.wythoff, games.euclid, games.fibonacci_nim, games.chocolate)),
        *((g, 2) for g in (games.lino_calvin, games.three_checkers)),
        *((g, 3) for g in (games.same_nim, games.staircase_nim, games.welter, games.moore(2))),
    ],
    ids=repr,
)
def test_the_built_in_games_are_plain(rules, count):
    points = itertools.product(range(1, 24 // count**2 + 3), repeat=count)
    assert_same_moves(rules, integers(count), points)


def test_early_returns_become_guards():
    rules = piles_game(
        "if p[0] == 0:\n return\nfor k in range(p[0]):\n if k == 2:\n  continue\n yield k, 0, 0"
    )
    kinds = [type(statement) for statement in form.walk(read_game(rules, integers(3)).body)]
    assert kinds == [form.If, form.For, form.If, form.Yield]


def test_rules_with_no_source_are_solved_by_definition():
    names = {}
    exec("def g(n):\n for k in (1, 2):\n  if k <= n: yield n - k", names)
    rules = game(names["g"])
    with pytest.raises(NotPlainError, match="source"):
        read_game(rules, integers(1))
    solution = solve(rules(50_000))
    assert (solution.value, solution.method) == (50_000 % 3, "search by definition")


def test_a_file_edited_after_loading_is_not_trusted():
    rules = load("@game\ndef g(n):\n    if n > 1:\n        yield n - 1\n")
    filename = rules.rules.__code__.co_filename
    size, _, lines, _ = linecache.cache[filename]
    linecache.cache[filename] = (size, None, [x.replace("> 1", "> 2") for x in lines], filename)
    with pytest.raises(NotPlainError, match="source"):
        read_game(rules, integers(1))


def test_rules_that_unroll_too_far_are_refused():
    with pytest.raises(NotPlainError, match="too long"):
        read_game(
            piles_game("for d in product((0, 1, 2), repeat=20):\n yield sum(d), 0, 0"), integers(3)
        )
