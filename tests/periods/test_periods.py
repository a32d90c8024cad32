"""Finding and proving periods, and answering by them."""

import contextlib
import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import by_definition, examples, load, without, write_rules
from hypothesis import assume, given
from hypothesis import strategies as st
from random_codes import codes, computed, worth

from grundy import (
    InputError,
    MemoryLimitError,
    check,
    count,
    games,
    period,
    prove,
    solve,
    table,
)
from grundy.certificates.document import digest
from grundy.engines.heaps.sequence import NimSequence
from grundy.model.code_text import parse_code
from grundy.periods.carries import Carries, first_heap
from grundy.periods.cycle import Cycle, Periodic, find_cycle
from grundy.periods.search import FalseCycleError, verify
from grundy.periods.theorems import criterion_for
from grundy.runtime.budget import Budget

code = games.take_and_break


def keeps(values, first, step, saltus=0):
    return all(
        b == a + saltus for a, b in zip(values[first:], values[first + step :], strict=False)
    )


@pytest.mark.parametrize(
    ("game", "wanted", "by"),
    [
        (games.kayles, (12, 71, 0), "Guy-Smith"),
        (games.dawsons_chess, (34, 52, 0), "Guy-Smith"),
        (code("0.4"), (34, 54, 0), "Guy-Smith"),
        (code("0.1"), (1, 2, 0), "window"),
        (code("4.0"), (2, 1, 0), "Guy-Smith"),
        (code("0.0"), (1, 0, 0), "window"),
        (code("0.16"), (149_459, 105_351, 0), "Guy-Smith"),
        (games.subtraction(4, 10, 15, 20, 26, 30), (5296, 254, 0), "window"),
        (games.all_but(2, 3, 5, 9), (18, 0, 6), "all-but"),
        (games.nim, (1, 0, 1), "all-but"),
        (games.lasker, (4, 1, 4), "carries"),
        (code("0.28"), (53, 1, 16), "carries"),
        (code("0.9C"), (36, 28, 16), "carries"),
        (code("0.3F"), (6, 0, 3), "carries"),
    ],
    ids=str,
)
def test_known_periods(game, wanted, by):
    found = period(game)
    assert (found.status, (found.period, found.preperiod, found.saltus)) == ("proved", wanted)
    assert by in found.method
    assert period(game, to=found.to + 8).status in ("proved", "unknown")
    assert not found.to or period(game, to=found.to - 1).status != "proved"


@given(
    st.lists(st.integers(0, 2), max_size=200),
    st.lists(st.integers(0, 2), min_size=1, max_size=9),
    st.integers(1, 150),
)
@examples(200)
def test_find_cycle_is_least(head, ring, match):
    values = head + ring * 20
    size = len(values)
    wanted = next(
        (p for p in range(1, size - match + 1) if keeps(values, size - match - p, p)), None
    )
    found = find_cycle(np.array(values, np.uint8), match, False, lambda: None)
    assert (found and found.period) == wanted
    if found:
        assert found.preperiod == next(q for q in range(size) if keeps(values, q, wanted))


@given(codes(most=3, more=False), st.booleans())
@examples(15)
def test_whatever_a_theorem_accepts_goes_on(sample, misere):
    """Every short cycle is put to the theorems, so that their bounds are met exactly."""
    own = parse_code(sample.text)
    misere &= own.most_parts < 2
    values = computed(own, 300, misere)
    with Budget() as budget:
        for first, step in itertools.product(range(7), range(1, 9)):
            cycle = Cycle(first, step, values[first + step] - values[first])
            theorem = criterion_for(own, cycle, misere) if cycle.saltus >= 0 else None
            if theorem and keeps(values[: theorem.heaps], first, step, cycle.saltus):
                accepted = False
                with contextlib.suppress(FalseCycleError):
                    accepted = bool(verify(NimSequence(own, budget, misere), cycle, theorem))
                assert accepted == keeps(values, first, step, cycle.saltus)


@given(codes(most=3, rules=("",), more=False), st.integers(0, 5), st.integers(1, 5))
@examples(90)
def test_the_automaton_finds_just_the_heaps_where_a_law_fails(sample, first, step):
    own = parse_code(sample.text)
    values = computed(own, first + step + 1)
    cycle = Cycle(first, step, abs(values[-1] - values[first]))
    law, least = Periodic(cycle, np.array(values[:-1])), first_heap(own, cycle)
    assume(cycle.saltus * (len(own.tail) or 1) < 5)  # Larger ones take seconds.
    with Budget() as budget:
        flaw = Carries(own, law, budget.spend).flaw()
    claimed = law.window(0, max(flaw or 0, least + 25) + 1).tolist()

    def holds(heap):
        seen = {worth(claimed, parts) for parts in own.moves(heap)}
        return claimed[heap] not in seen and seen.issuperset(range(claimed[heap]))

    assert all(map(holds, range(least, least + 25))) if flaw is None else not holds(flaw)


def test_traps():
    assert period(code("0.4"), to=2).status == "unknown"
    assert period(code("0.1"), to=1).status == "unknown"
    early = period(code("0.F6"), to=1500)
    assert (early.status, early.period) == ("unknown", None)
    assert "period 43 and saltus 32 from heap 604" in early.notes[0]
    assert period(code("0.F6"), to=1929).status == "unknown"


def test_figures_where_there_is_no_period(grundy):
    said = grundy("period officers --to 100000 --json")
    assert said.code == 3
    wanted = {"status": "unknown", "period": None, "to": 100_000, "largest_value": 285}
    wanted |= {"mask": 0b111101110, "rare_count": 1584, "last_rare": 20_627}
    assert wanted.items() <= said.json.items()
    assert "reversed on even heaps, 15 heaps have a rare value; the last is heap 1103" in (
        grundy("period 0.106 --to 5000").out
    )


def test_limits_end_the_search_with_what_was_found(monkeypatch):
    assert period(games.officers, time_limit=0.2).notes[0].startswith("The time limit")
    monkeypatch.setattr("grundy.api.period.HOPELESS_STEPS", 3e5)
    assert "No theorem" in period(games.subtract_a_square).notes[0]
    with without("law", "pattern"), pytest.raises(MemoryLimitError, match="No theorem"):
        solve(code("{2+}.0")(10**30))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("period wythoff", "not a game of one number"),
        ("period kayles 100", "--to sets the last heap"),
        ("period kayles --to=-1", "from 0 on"),
        ("period twenty-one", "lacks 22"),
        ("period all-but:10**7", "at most 1,000,000"),
    ],
)
def test_bad_input(grundy, line, message):
    said = grundy(line)
    assert said.code == 2
    assert message in said.err


def test_a_game_that_is_no_code(tmp_path):
    rules = """
        @game(where="n >= 3")
        def g(n):
            for k in (1, 2 + n % 3):
                if n - k >= 3:
                    yield n - k
    """
    found = period(game := load(rules))
    values = [0] * 3 + (by_definition(game, (range(3, 400),)).marks - 2).tolist()
    assert found.status == "proved"
    assert keeps(values, found.preperiod, found.period)
    (path := tmp_path / "c.json").write_text(found.certificate())
    assert check(path).status == "proved"
    odd = load("@game\ndef g(n):\n    if len(repr(n)) and n:\n        yield n - 1")
    assert (period(odd, to=100).status, period(odd, to=100).period) == ("checked", 2)


FAR = [
    "0.77",
    "0.4",
    "0.A",
    "0.35!",
    "0.6=3",
    "0.3F",
    "0.B8",
    "4.[3]",
    "0.[7]",
    "0.30[3]",
    "0.3[1]",
    "0.[30]",
]


@pytest.mark.parametrize("text", FAR)
def test_moves_by_a_period_are_those_of_the_table(text):
    own, found = parse_code(text), period(code(text), to=3000)
    assert found.status == "proved"
    values = computed(own, heap := 260 if own.most_parts > 2 or own.tail else 700)
    heap -= 1
    cycle = Cycle(found.preperiod, found.period, found.saltus)
    law = Periodic(cycle, np.array(values[: found.preperiod + found.period + 1]))
    assert law.window(3, heap).tolist() == values[3:heap] == [*map(law.label, range(3, heap))]
    options = {}
    for parts in own.moves(heap):
        options.setdefault(worth(values, parts), set()).add(parts)
    for value in {0, 1, 2, 5, max(values[heap] - 1, 0), values[heap], values[heap] + 1}:
        moves = solve(code(text)(heap) + games.nim(value), moves="all").winning_moves
        listed = [tuple(n for (n,) in move.to if n) for move in moves if move.part == 0]
        wanted = options.get(value, set()) if value != values[heap] else set()
        assert sorted(listed) == sorted(wanted)
        if all(not way.rule for way in own.ways) and heap >= first_heap(own, cycle):
            with Budget() as budget:
                assert set(Carries(own, law, budget.spend).moves(heap, value)) == wanted


@pytest.mark.parametrize("text", FAR)
def test_far_moves_are_legal_and_win(text):
    game, heap = code(text), 10**60 + 7
    value = solve(game(heap), moves=0).value
    for other in {0, value // 2}.difference([value]):
        moves = solve(game(heap) + games.nim(other), moves=3).winning_moves
        assert moves
        for move in (move for move in moves if move.part == 0):
            parts = [n for (n,) in move.to if n]
            assert len(parts) in [way.count for way in game.code.digit(heap - sum(parts))]
            assert solve(game(0, *parts), moves=0).value == other


@given(st.sampled_from(FAR), st.integers(-3, 900), st.integers(200, 900))
@examples(15)
def test_counts_and_tables_by_a_period(text, start, length):
    span = range(start, start + length)
    values = computed(text, span.stop)[max(start, 0) :]
    assert table(code(text), span).values == [None] * -min(start, 0) + values
    assert count(code(text), span).histogram == {v: values.count(v) for v in set(values)}
    lost = [n for n, v in enumerate(values, max(start, 0)) if not v and n % 3]
    assert count(code(text), span, where="n % 3", sum="n").sum == sum(lost)


def test_any_size():
    assert solve(games.kayles(10**100)).value == 1
    assert count(games.dawsons_kayles, range(1, 10**6 + 1)).N == 852_938  # Project Euler 306.
    assert count(games.dawsons_kayles, range(53, 53 + 34 * 10**30)).P == 5 * 10**30
    assert count(games.kayles, range(1, 10**20), copies=3, mod=10**9 + 7).total == pow(
        10**20 - 1, 3, 10**9 + 7
    )
    climbing = count(games.all_but(1), range(10**18))
    assert (climbing.P, climbing.histogram) == (2, None)
    assert table(games.lasker, range(10**30, 10**30 + 2)).values == [10**30 - 1, 10**30 + 1]
    assert solve(games.subtraction(1, 2, 3)(4 * 10**50 + 1), misere=True).outcome == "P"
    assert "proved by the Guy-Smith theorem" in solve(games.kayles(10**9), explain=True).explanation


@given(st.sampled_from(FAR), st.booleans())
@examples(24)
def test_prove_spells_the_period_out(tmp_path_factory, text, values):
    verdict = prove(code(text), values=values)
    assert verdict.status == "proved"
    for n, value in enumerate(computed(text, 400)):
        assert eval(verdict.law, {"n": n}) == (value if values else value == 0)
    (path := tmp_path_factory.mktemp("proof") / "c.json").write_text(verdict.certificate())
    assert (check(path).status, check(path).law) == ("proved", verdict.law)


def test_claims():
    law = "n in (0, 14, 34) or n % 34 in (4, 8, 20, 24, 28)"
    assert prove(games.dawsons_chess, law).status == "proved"
    assert (
        prove(games.dawsons_chess, "n % 34 in (4, 8, 20, 24, 28)", where="n > 34").status
        == "proved"
    )
    far = prove(games.dawsons_chess, f"({law}) and n < 10**20")
    assert (far.status, far.counterexample, far.outcome) == ("refuted", (10**20,), "P")
    assert 10**20 % 34 == 4
    wrong = prove(games.lasker, "n", values=True)
    assert (wrong.counterexample, wrong.value, wrong.winning_move.to) == ((3,), 4, ((0,),))
    assert prove(code("0.3F"), "n // 6 * 3 + n % 3", values=True).status == "proved"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"cycle": {"preperiod": 70, "period": 12, "saltus": 0}}, "fails at heap 82"),
        ({"cycle": {"preperiod": 71, "period": 6, "saltus": 0}}, "fails at heap 77"),
        ({"cycle": {"preperiod": 0, "period": 1, "saltus": 1}}, "or before"),
        ({"cycle": {"preperiod": 71, "period": 0, "saltus": 0}}, "malformed"),
        ({"code": {"digits": {"1": "7", "2": "7", "3": "7"}}}, "fails at heap"),
        ({"code": {"digits": {"0": "2"}}}, "loops"),
        ({"code": {"digits": {"1": "Z"}}}, "bad digit"),
        ({"code": {"digits": {"1": "{0,1,2+}"}}}, "no theorem"),
        ({"misere": True}, "no theorem"),
        ({"claim": {"kind": "formula", "values": False, "text": "n < 2"}}, "at n = 1,"),
    ],
)
def test_a_forged_certificate_is_rejected(tmp_path, change, reason):
    data = json.loads(period(games.kayles).certificate()) | change
    del data["sha256"]
    (path := tmp_path / "c.json").write_text(json.dumps(data | {"sha256": digest(data)}))
    verdict = check(path)
    assert verdict.status == "rejected"
    assert reason in verdict.method


def test_a_certificate_holds_the_users_rules(grundy):
    write_rules(
        "strip.py",
        "@game\ndef g(n):\n    for a in range(n - 1):\n        yield split(a, n - 2 - a)",
    )
    assert grundy("period strip.py --certificate c.json").code == 0
    assert "each move is one of the code 0.07" in grundy("check c.json").out
    data = json.loads(Path("c.json").read_text().replace("n - 2 - a", "n - 1 - a"))
    del data["sha256"]
    Path("c.json").write_text(json.dumps(data | {"sha256": digest(data)}))
    said = grundy("check c.json")
    assert (said.code, "not shown to have the code 0.07" in said.out) == (1, True)
    with pytest.raises(InputError, match="nothing was proved"):
        period(games.officers, to=100).certificate()
