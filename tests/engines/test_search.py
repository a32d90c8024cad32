"""The pruned search equals the definition: in Python, compiled, and with a tiny table."""

import itertools
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import STORED, examples, write_rules
from hypothesis import given
from hypothesis import strategies as st

from grundy import CycleError, RulesError, game, games, solve, split
from grundy.engines.definition import Definition
from grundy.engines.search import compiled
from grundy.engines.search.kayles import automorphisms
from grundy.engines.search.oracle import SearchOracle
from grundy.engines.search.written import UserRules
from grundy.methods import pruning
from grundy.model.convention import Play
from grundy.notation.rules_file import find_game, load_module
from grundy.runtime.budget import Budget

pytestmark = pytest.mark.xdist_group("search")
FIXTURES = STORED / "checkpoints"


@st.composite
def pictures(draw, most=14):
    """With at most so many free squares, which may lie anywhere in 64."""
    rows = draw(st.integers(1, 8))
    columns = draw(st.integers(1, 64 // rows))
    cells, chance = {(0, 0)}, draw(st.randoms(use_true_random=False))
    for _ in range(draw(st.integers(0, 4 * most))):
        r, c = chance.choice(sorted(cells)[-4:] if chance.random() < 0.5 else sorted(cells))
        dr, dc = chance.choice([(0, 1), (1, 0), (0, -1), (-1, 0), (0, 1), (1, 0), (1, 1)])
        if len(cells) < most and 0 <= r + dr < rows and 0 <= c + dc < columns:
            cells.add((r + dr, c + dc))
    return "/".join("".join("#."[(r, c) in cells] for c in range(columns)) for r in range(rows))


def edge_lists(order=12, size=20):
    ends = st.integers(0, order - 1)
    return st.lists(st.tuples(ends, ends), min_size=1, max_size=size)


def agrees(position, kernel, capacity, monkeypatch):
    (part,), rules = position.parts, position.parts[0].game
    monkeypatch.setattr("grundy.engines.search.oracle._WORTH_A_TABLE", 0)
    with Budget() as budget:
        defined = Definition(rules, Play.VALUES, budget)
        value, at = defined.label(part.coordinates), part.coordinates

        def fresh():
            solver = SearchOracle(rules, rules.engine(budget)._rules, budget, capacity=capacity)
            solver._allowance = None
            if kernel:
                solver.use_kernel()
            return solver

        assert fresh().label(*at) == value
        solver = fresh()
        assert [v for v in (10**30, 70, 5, 4, 3, 2, 1, 0) if solver.has_value(v, at)] == (
            [value] * (value < 6)
        )
        winning = [option for option in rules.options(at) if not defined.label(option)]
        assert [*solver.options(0, *at)] == winning
        assert not solver.notes()
        assert capacity is None or len(solver.table.entries) <= capacity


ways = pytest.mark.parametrize(
    ("kernel", "capacity"), [(False, None), (False, 24), (True, None), (True, 4)]
)
few = examples(25)


@pytest.mark.slow(every=4)
@ways
@few
@given(pictures())
def test_cram(kernel, capacity, monkeypatch, picture):
    agrees(games.cram(picture), kernel, capacity, monkeypatch)


@pytest.mark.slow
@ways
@few
@given(pictures(), st.sampled_from([("L3",), ("I3", "I2"), ("T4", "S4", "O4"), ("I2", "X5")]))
def test_other_polyominoes(kernel, capacity, monkeypatch, picture, shapes):
    agrees(games.placement(*shapes)(picture), kernel, capacity, monkeypatch)


@pytest.mark.slow(every=4)
@ways
@few
@given(edge_lists(), st.sampled_from([games.node_kayles, games.arc_kayles]))
def test_kayles_on_graphs(kernel, capacity, monkeypatch, edges, rules):
    agrees(rules(edges), kernel, capacity, monkeypatch)


@pytest.mark.slow
def test_the_two_kernels_agree_on_large_boards_with_threads_and_a_full_table(monkeypatch):
    """Arc Kayles on a grid is Cram. Every width is tried, with the last bit of the word in use."""
    monkeypatch.setattr(compiled, "_FUEL", 200)
    chance = random.Random(1)
    for rows, capacity in itertools.product(range(2, 9), (None, 3000)):
        cells = [*itertools.product(range(rows), range(64 // rows))]
        path = {(0, c) for c in range(64 // rows)} | {(r, 64 // rows - 1) for r in range(rows)}
        free = path | set(chance.sample(cells, 14 if rows > 2 else 4))
        picture = ["".join("#."[(r, c) in free] for c in range(64 // rows)) for r in range(rows)]
        edges = [(a, b) for a in free for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in free]
        values = []
        for (part,) in (games.cram(*picture).parts, games.arc_kayles(sorted(edges)).parts):
            with Budget() as budget:
                rules = part.game.engine(budget)._rules
                (solver := SearchOracle(part.game, rules, budget, capacity=capacity)).use_kernel()
                values.append(solver.label(*part.coordinates))
            assert solver.method == "compiled pruned search"
        assert values[0] == values[1], picture


@pytest.mark.slow
def test_boards_and_graphs_beyond_a_word_are_heap_games():
    path = [(v, v + 1) for v in range(69)]
    assert solve(games.node_kayles(path), moves=0).value == solve(games.dawsons_chess(70)).value
    for position in (games.arc_kayles(path), games.cram(1, 70), games.cram(70, 1)):
        assert solve(position, moves=0).value == solve(games.dawsons_kayles(70)).value


def test_automorphisms():
    def links(edges, order):
        return [sum(1 << a + b - v for a, b in edges if v in (a, b)) for v in range(order)]

    ring = links([(v, (v + 1) % 7) for v in range(7)], 7)
    assert len({*map(tuple, automorphisms(ring))}) == 13
    assert [*automorphisms(links([(0, 1), (1, 2), (2, 3), (1, 4), (4, 5), (5, 6)], 7))] == []


def flips(row: str):
    for i in range(len(row) - 1):
        if row[i : i + 2] == "++":
            yield row[:i] + "--" + row[i + 2 :]


def runs(row):
    return re.findall(r"\++", row)


@few
@given(st.integers(0, 2**32), st.sampled_from([None, 6]))
def test_random_rules_with_splits(seed, capacity):
    chance = random.Random(seed)
    moves = [
        [chance.choices(range(n), k=chance.choice([0, 1, 1, 1, 2, 3])) for _ in range(min(n, 3))]
        for n in range(12)
    ]
    rules = game(lambda n: (split(*left) for left in moves[n]))
    with Budget() as budget:
        defined = Definition(rules, Play.VALUES, budget)
        solver = SearchOracle(rules, UserRules(rules, budget), budget, capacity=capacity)
        for n in chance.sample(range(12), 12):
            value = defined.label((n,))
            assert [v for v in (3, 1, 0, 2) if solver.has_value(v, (n,))] == [value]
            assert solver.label(n) == value


def test_a_game_supplies_its_components_and_canonical_form():
    rules = game(components=runs, canonical=lambda row: min(row, row[::-1]))(flips)
    found = solve(rules("+" * 50 + "-" + "+" * 13), moves=2, explain=True)
    assert (found.value, found.method) == (
        solve(games.dawsons_kayles(50, 13)).value,
        "pruned search",
    )
    assert all(solve(rules(*move.to[0])).outcome == "P" for move in found.winning_moves)
    assert solve(rules("+" * 9), outcome_only=True).outcome == "P"


def test_a_large_game_on_text_is_pruned_unasked(monkeypatch):
    rules, expected = game(flips), solve(games.dawsons_kayles(21)).value
    assert solve(rules("+" * 8)).method == "search by definition"
    monkeypatch.setattr(pruning, "FIRST_TURN", 1000)
    monkeypatch.setattr(pruning, "_LONGER", 1e-4)
    found = solve(rules("+" * 21), moves=0)
    assert (found.value, found.method) == (expected, "pruned search")


@pytest.mark.parametrize(
    ("promises", "message"),
    [
        (
            {"canonical": lambda row: "".join(sorted(row))},
            "canonical of flips.* turned .*nim-value",
        ),
        ({"components": lambda row: [row[:3], row[3:]]}, "components of flips.* turned"),
        ({"components": lambda row: [[row]]}, "must be hashable"),
        ({"canonical": lambda row: row[99]}, "IndexError"),
        ({"canonical": "min"}, "takes a function"),
    ],
)
def test_a_false_promise_is_an_error(promises, message):
    with pytest.raises(RulesError, match=message):
        solve(game(**promises)(flips)("+" * 12))


def test_a_cycle_is_shown():
    rules = game(canonical=lambda n: n % 3)(lambda n: [n + 1])
    with pytest.raises(CycleError, match="0 -> 1 -> 2 -> 0"):
        solve(rules(0))


def searched(path, position, kernel):
    (part,) = position.parts
    with Budget() as budget:
        solver = part.game.engine(budget, path)
        solver._allowance = None
        if kernel:
            solver.use_kernel()
        value = solver.label(*part.coordinates)
    solver.save()
    return value, solver._search.searched


@pytest.mark.slow(every=2)
@pytest.mark.parametrize(("kernel", "columns"), [(False, 4), (True, 7)])
def test_a_checkpoint_saves_the_work(tmp_path, kernel, columns):
    board = games.cram(5, columns)
    near = games.cram(next(games.cram.rules(*board.parts[0].coordinates)))
    value, work = searched(None, board, kernel)
    first = searched(tmp_path / "run", near, kernel)
    assert searched(tmp_path / "run", near, kernel) == (first[0], 0)
    resumed = searched(tmp_path / "run", board, kernel)
    assert resumed[0] == value
    assert resumed[1] < work or kernel  # Threads make the count vary.


def test_released_checkpoints_open(tmp_path):
    shutil.copy(FIXTURES / "1-cram", tmp_path)
    with Budget() as budget:
        solver = games.cram.engine(budget, tmp_path / "1-cram")
        defined = Definition(games.cram, Play.VALUES, budget)
        pairs = [
            (key.translate(str.maketrans("10", ".#")), e)
            for key, (e, _) in solver.table.entries.items()
        ]
        for word, entry in solver._stored["width 4"]:
            rows = re.findall("....", f"{word:016b}"[::-1].translate(str.maketrans("10", ".#")))
            pairs.append(("/".join(rows), ~(entry & 255) if entry >> 23 & 1 else entry & 0xFFFF))
        assert len(pairs) == 47
        for picture, known in pairs:
            value = defined.label((picture,))
            assert value == ~known if known < 0 else not known >> value & 1


def test_a_released_checkpoint_of_a_users_rules_opens(grundy):
    for name in ("1-rules", "rules.txt"):
        shutil.copy(FIXTURES / name, name.replace("txt", "py"))
    with Budget() as budget:
        flip = find_game(load_module(Path("rules.py")), None, None)
        entries = SearchOracle(flip, UserRules(flip, budget), budget, "1-rules").table.entries
        defined = Definition(flip, Play.VALUES, budget)
        assert len(entries) > 5
        for key, (known, _) in entries.items():
            value = defined.label(key)
            assert value == ~known if known < 0 else not known >> value & 1


def test_a_stopped_search_resumes_and_another_game_is_refused(grundy):
    assert grundy("solve cram 3 30 --checkpoint run --time-limit 0.3").code == 3
    before = Path("run").read_bytes()
    for line in ("placement:L3 3 3", "kayles 9", "chomp 3 3", "node-kayles a-b"):
        refused = grundy(f"solve {line} --checkpoint run")
        assert (refused.code, "another game" in refused.err) == (2, True)
    assert Path("run").read_bytes() == before
    assert grundy("solve cram 3 6 --checkpoint run --json").json["value"] == 4
    Path("run").write_bytes(before[:-40] + before[-39:])
    assert "damaged" in grundy("solve cram 3 6 --checkpoint run").err


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("from aid import cut", "def cut(s): return s[{}:]"),
        ("import aid\ndef cut(s): return aid.cut(s)", "def cut(s): return s[{}:]"),
        ("import aid\ndef cut(s): return s[aid.K:]", "K = {}"),
        ("def cut(s):\n    from aid import K\n    return s[K:]", "K = {}"),
        ("class A:\n    K = {}\ndef cut(s): return s[A.K:]", ""),
        ("class A:\n    def __call__(self, s): return s[{}:]\nclass B(A): pass\ncut = B()", ""),
        ("class A:\n    def f(self, s): return s[self.k:]\na = A()\na.k = {}\ncut = a.f", ""),
        ("import functools\ndef f(k, s): return s[k:]\ncut = functools.partial(f, {})", ""),
        (
            "import dataclasses as d\n@d.dataclass\nclass A: k: int\na = A({})\n"
            "cut = lambda s: s[a.k:]",
            "",
        ),
        ("import enum\nclass A(enum.Enum): K = {}\ncut = lambda s: s[A.K.value:]", ""),
        ("import typing\nclass A(typing.NamedTuple): k: int = {}\ncut = lambda s: s[A().k:]", ""),
        ("import numpy\nK = numpy.ones(9999, int)\nK[99] = {}\ncut = lambda s: s[K[99]:]", ""),
        ("import operator\ncut = operator.itemgetter(slice({}, None))", ""),
        ("def f(s): return s[{}:]\nWAYS = [f]\ndef cut(s): return WAYS[0](s)", ""),
    ],
)
def test_a_checkpoint_sees_what_the_rules_rest_on(grundy, monkeypatch, own, other):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for k, code in ((1, 0), (1, 0), (2, 2)):
        write_rules("g.py", own.format(k) + "\n@game\ndef g(s: str):\n    if s: yield cut(s)")
        Path("aid.py").write_text(other.format(k))
        result = grundy("solve g.py aaaaaa --checkpoint run")
        sys.modules.pop("aid", None)
        assert (result.code, "rules were changed" in result.err) == (code, bool(code))


def test_rules_have_one_fingerprint_in_every_process(tmp_path):
    (tmp_path / "own.py").write_text(
        "import abc, dataclasses, enum, functools, math, re, typing\n"
        "from grundy import game, games, split\n"
        "from grundy.model.fingerprint import fingerprint\n"
        "class Pair(typing.NamedTuple): k: int\n"
        "class Side(enum.Enum): LEFT = 1\n"
        "class Base(abc.ABC): pass\n"
        "@dataclasses.dataclass(frozen=True)\n"
        "class Cell(Base): k: int = 1\n"
        "@functools.cache\n"
        "def cached(n): return n\n"
        "ALL = Pair(1), Side, Cell(), cached, {*'abc'}, re.compile('a').sub, math.gcd, games.nim\n"
        "print(fingerprint(game(lambda n: [split(*ALL)])))"
    )
    first, second = (subprocess.check_output([sys.executable, tmp_path / "own.py"]) for _ in "12")
    assert first == second


def test_a_checkpoint_is_refused_once_the_rules_change(grundy):
    source = (
        "from grundy import game\nK = {}\n@game\ndef g(s: str):\n    yield from [s[K:]][:len(s)]\n"
    )
    Path("g.py").write_text(source.format(1))
    for _ in range(2):
        assert grundy("solve g.py aaaaaa --checkpoint run --json").json["value"] == 0
    Path("g.py").write_text(source.format(2))
    assert "rules were changed" in grundy("solve g.py aaaaaa --checkpoint run").err
    assert "is for the nim-values" in grundy("solve cram 2 2 --misere --checkpoint other").err
