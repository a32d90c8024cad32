"""Loading rules from text, forcing an engine, and a brute force that shares no code with grundy."""

import contextlib
import functools
import itertools
import linecache
import math
import operator
import textwrap
from pathlib import Path
from unittest import mock

from hypothesis import settings

from grundy import GrundyError, plan
from grundy.engines.box import Box, survey
from grundy.engines.compiled.filler import Filler
from grundy.engines.definition import Definition
from grundy.laws.sample import Sampler
from grundy.laws.spec import spec_of
from grundy.laws.symbolic import SymbolicGame
from grundy.model.convention import play_of
from grundy.model.options import Offer, Split
from grundy.planning import costs
from grundy.runtime.budget import Budget

STORED = Path(__file__).parent / "stored"
"""Files as the releases wrote them."""
HEADER = """\
import math
from functools import cache
from itertools import combinations, permutations, product
from math import gcd, isqrt
from grundy import DRAW, LOSE, WIN, again, gain, game, offer, split
"""
_serial = itertools.count()


def load(source, name="g"):
    text = HEADER + textwrap.dedent(source)
    filename = f"rules_{next(_serial)}.py"
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    names = {}
    exec(compile(text, filename, "exec"), names)
    return names[name]


def write_rules(name, source):
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write("from grundy import *\n" + textwrap.dedent(source))


def by_definition(game, ranges, misere=None, **terms):
    with Budget() as budget:
        definition = Definition(game, play_of([game], misere), budget)
        box = Box((game,), ranges, **terms)
        return survey(box, lambda state: definition.label(state[0]), budget, keep=True)


def compiled(game, ranges, misere=None, copies=1, **terms):
    with Budget() as budget:
        box = Box((game,) * copies, ranges, **terms)
        return Filler(box.games, play_of([game], misere), budget, box).census(keep=True)


def compiled_label(game, position, misere=None):
    with Budget() as budget:
        return Filler((game,), play_of([game], misere), budget, (position,)).label((position,))


def defined_label(game, position, misere=None):
    with Budget() as budget:
        return Definition(game, play_of([game], misere), budget).label(position)


def facts(census):
    """What two engines must agree on. Every mark below 2 means "not in the table"."""
    return +census.histogram, census.sum, census.marks.clip(1, None).tolist()


def or_error(compute):
    try:
        return compute()
    except GrundyError:
        return "error"


def brute_moves(state):
    """For each move in a sum of (game, coordinates), the sums that the opponent may be left."""
    for i, (game, position) in enumerate(state):
        for move in game.rules(*position):
            named = move.positions if isinstance(move, Split | Offer) else [move]
            parts = [(game, (p,) if game.signature.bare else tuple(p)) for p in named]
            choices = [[part] for part in parts] if isinstance(move, Offer) else [parts]
            yield i, [(*state[:i], *choice, *state[i + 1 :]) for choice in choices]


def brute_wins(state, misere=False):
    return _wins(tuple(sorted(state, key=lambda part: (id(part[0]), part[1]))), misere)


@functools.cache
def _wins(state, misere):
    moves = [choices for _, choices in brute_moves(state)]
    if not moves:
        return misere
    return any(not any(brute_wins(after, misere) for after in choices) for choices in moves)


def symbolic_of(game, width=None):
    width = width or len(game.signature.named)
    return SymbolicGame(spec_of(game, width, 1, bool(game.misere)))


def brute_labels(game, starts, misere=False):
    """Nim-values, or without them 0 for P and 1 for N. Starts must come after their options."""
    values = not misere and not game.offers

    @functools.cache
    def label(position):
        seen = set()
        for _, choices in brute_moves([(game, position)]):
            left = [
                functools.reduce(operator.xor, (label(p) for _, p in c), 0) if c else int(misere)
                for c in choices
            ]
            seen.add(max(left))
        if values:
            return next(n for n in itertools.count() if n not in seen)
        return int(0 in seen) if seen else int(misere)

    return {start: label(start) for start in starts}


def says(law, names, position):
    return eval(law, {"isqrt": math.isqrt, **dict(zip(names, position, strict=True))})


def rules(body, head="@game\ndef g(n):"):
    return load(head + "\n" + "".join(f"    {line}\n" for line in body.strip().splitlines()))


def few_tables(count):
    """Ends a search for a law after this many tables, which keeps a test quick."""
    boxes = Sampler.boxes
    return mock.patch.object(Sampler, "boxes", lambda *args: itertools.islice(boxes(*args), count))


def examples(number):
    """Draws `number` examples with --all, and otherwise the profile's share, but at least four."""
    return settings(max_examples=max(min(number, 4), number * settings().max_examples // 100))


def without(*names):
    """Takes these methods off the planner's list."""
    assert {*names} <= {method.name for method in plan.METHODS}
    return mock.patch.object(plan, "METHODS", [m for m in plan.METHODS if m.name not in names])


@contextlib.contextmanager
def by_laws():
    """As if every position were too far for a table, and the rules had no other structure."""
    far = costs.Estimate(math.inf, costs.MANY_MOVES)
    others = "recurrence", "sweep", "sweep of outcomes", "first winning move", "pattern"
    with mock.patch.object(costs, "table_cost", return_value=far), without(*others):
        yield
