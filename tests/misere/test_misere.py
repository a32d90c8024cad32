"""Misère play: quotients, genus and tame games, against exact search."""

import contextlib
import functools
import itertools
import json
import re
from unittest import mock

import pytest
from helpers import brute_moves, brute_wins, examples, load, rules
from hypothesis import assume, given
from hypothesis import strategies as st
from random_codes import codes

from grundy import (
    InputError,
    UnsettledError,
    check,
    count,
    games,
    quotient,
    solve,
    split,
    table,
)
from grundy import game as make_game
from grundy.certificates.document import digest
from grundy.misere.pretension import Elements
from grundy.misere.tame import WildError
from grundy.model.convention import Play
from grundy.plan import Planner
from grundy.planning.monoids import Monoids
from grundy.runtime.budget import Budget

code = games.take_and_break
KAYLES = """
for take in (1, 2):
    for left in range(n - take + 1):
        yield split(left, n - take - left)
"""


def pieces(position):
    return [(part.game, part.coordinates) for part in position.parts]


def brute_winning(position):
    state = pieces(position)
    return {
        (i, tuple(sorted(at for _, at in after[i : i + len(after) - len(state) + 1] if at != (0,))))
        for i, (after,) in brute_moves(state)
        if not brute_wins(after, True)
    }


def listed(solution):
    return {(m.part, tuple(at for at in m.to if at != (0,))) for m in solution.winning_moves}


def powers(word):
    return {g: int(k or 1) for g, k in re.findall(r"([a-z])(?:\^(\d+))?", word)}


def is_lost(found, words):
    """By the printed presentation alone."""
    product = {g: sum(powers(word).get(g, 0) for word in words) for g in found.generators}
    relations = [[*map(powers, relation.split(" = "))] for relation in found.relations]
    while rule := next((r for r in relations if all(product[g] >= k for g, k in r[0].items())), 0):
        product = {g: k - rule[0].get(g, 0) + rule[1].get(g, 0) for g, k in product.items()}
    return {g: k for g, k in product.items() if k} in map(powers, found.p_portion)


@st.composite
def trees(draw):
    """A game whose position n may move to any sums of smaller ones."""
    sums = [st.lists(st.integers(0, n), max_size=2).map(tuple) for n in range(6)]
    moves = [[], *(draw(st.lists(own, max_size=3)) for own in sums)]
    return make_game(where="n <= 6")(lambda n: (split(*parts) for parts in moves[n]))


any_game = trees() | codes(most=3, more=False).map(lambda sample: code(sample.text))
heaps = st.lists(st.integers(0, 6), min_size=1, max_size=4)


@examples(30)
@given(any_game, st.lists(heaps, min_size=6, max_size=6))
def test_a_quotient_gives_the_outcomes_of_exact_search(tmp_path_factory, game, sums):
    found = quotient(game, to=6)
    assume(found.to_heap == 6)
    for own in sums:
        words = [found.pretension[n] for n in own]
        assert is_lost(found, words) != brute_wins(pieces(game(*own)), True)
    (path := tmp_path_factory.getbasetemp() / "quotient.json").write_text(found.certificate())
    assert check(path).status == "proved"


@pytest.mark.parametrize("method", ["tame", "reversible", "quotient"])
@examples(20)
@given(any_game, any_game, heaps, st.integers(0, 5))
def test_each_method_gives_the_outcomes_of_exact_search(method, game, other, own, beside):
    """A sum that the method cannot take is no example, so Hypothesis fails if few are left."""
    state, pretension = pieces(game(*own) + other(beside)), None
    wins = brute_wins(state, True)
    with Budget() as budget:
        (monoids := Monoids(Planner(Play.MISERE, budget))).read(state)
        assert monoids.search.wins(state) == wins
        with contextlib.suppress(UnsettledError), budget.allowance(3e5):
            tame = functools.partial(monoids.tame, reversible=method == "reversible")
            pretension = (monoids.quotient if method == "quotient" else tame)(state)
    assume(pretension)
    assert pretension.monoid.lost(pretension.product(state)) != wins


@examples(40)
@given(any_game, heaps)
def test_the_winning_moves_are_those_of_exact_search(game, own):
    found = solve(position := game(*own), misere=True, moves="all")
    assert (found.outcome == "N") == brute_wins(pieces(position), True)
    assert listed(found) == brute_winning(position) or found.more_moves
    assert listed(found) <= brute_winning(position)


@examples(25)
@given(any_game, st.integers(1, 6))
def test_the_genus_is_as_defined(game, heap):
    value, exponents = solve(game(heap), misere=True, genus=True).genus.split("^")
    assert int(value) == solve(game(heap)).value
    shown = [*map(int, exponents.strip("()").split() if "(" in exponents else exponents)]
    for twos, exponent in enumerate([*shown, *shown[-2:]][:5]):
        assert not brute_wins(pieces(game(heap) + games.nim(exponent, *[2] * twos)), True)


def test_the_genera_of_kayles():
    found = table(games.kayles, range(5, 12), misere=True)
    assert found.genus == ["4^146", "3^31", "2^20", "1^13", "4^046", "2^20", "6^46"]
    assert found.tame == [False, True, True, True, False, True, False]


def test_tame_heaps_with_wild_options_add_as_nim():
    with Budget() as budget:
        (monoids := Monoids(Planner(Play.MISERE, budget))).read(
            state := pieces(games.kayles(6, 7, 8, 10, 13, 14))
        )
        with pytest.raises(WildError):
            monoids.tame(state)
        pretension = monoids.tame(state, reversible=True)
        for own in itertools.combinations_with_replacement(state, 2):
            assert pretension.monoid.lost(pretension.product(own)) != monoids.search.wins(own)


@pytest.mark.parametrize(
    ("game", "to", "sizes"),
    [
        (games.kayles, None, (40, 9, True, 12)),
        (code("0.123"), None, (20, 5, True, 5)),
        (games.dawsons_kayles, 26, (144, 23, False, None)),
        (games.nim, 16, (34, 2, False, None)),
        (games.notakto, None, (18, 4, True, None)),
    ],
)
def test_published_quotients(game, to, sizes):
    found = quotient(game, to=to)
    assert (found.order, found.p_size, found.complete, found.period) == sizes


@pytest.mark.parametrize("text", ["0.123", "0.34", "0.52", "0.33", "4.[3]", "0.0[30]", "0.[1]"])
def test_far_heaps_have_the_moves_that_a_listing_gives(text):
    """The same sum is judged by residues, and by the rules' own list of moves."""
    game = code(text)
    with Budget() as budget, mock.patch("grundy.planning.monoids._MOST_FICKLE", 20):
        (monoids := Monoids(Planner(Play.MISERE, budget))).read(state := pieces(game(99)))
        try:
            pretension = monoids.tame(state)
        except WildError:
            pretension = monoids.quotient(state)
        elements = pretension.elements[game]
        for heap, *others in [(91, 1), (92, 1, 1), (93, 2), (94, 3, 5), (95, 95), (96,)]:
            rest = pretension.product((game, (n,)) for n in others)
            plain = {*Elements.winning(elements, (heap,), rest)}
            assert {*elements.winning((heap,), rest)} == plain
            assert elements.count((heap,), rest) in (None, len(plain))


def test_twenty_far_heaps_of_kayles():
    heaps = [10**9 + 7 * i * i for i in range(20)]
    found, whole = solve(games.kayles(*heaps), misere=True, explain=True), quotient(games.kayles)

    def lost(own):
        return is_lost(whole, [whole.pretension[min(n, 72 + n % 12)] for n in own])

    move = found.winning_moves[0]
    after = [*heaps[: move.part], *(n for (n,) in move.to), *heaps[move.part + 1 :]]
    assert (found.outcome, lost(heaps), lost(after)) == ("N", False, True)
    assert sum(heaps) - sum(after) in (1, 2)
    assert "product" in found.explanation


@pytest.mark.parametrize(
    ("position", "outcome"),
    [
        (games.nim(10**30, 10**30), "P"),
        (games.nim(10**30, 1, 1), "N"),
        (games.subtraction(1, 2)(3 * 10**18 + 1, 3 * 10**18), "P"),
        (games.lasker(10**12 + 3, 10**12 + 3) + games.wythoff(1, 2), "P"),
        (games.cram(4, 6), "P"),
        (games.notakto(100), "P"),
    ],
)
def test_sums_that_are_past_a_plain_search(position, outcome):
    assert solve(position, misere=True, moves=1, outcome_only=True).outcome == outcome


def test_a_far_heap_of_a_game_with_no_known_quotient_is_not_guessed():
    with pytest.raises(UnsettledError, match="too large to search"):
        solve(code("0.3102")(10**9, 5) + games.kayles(5), misere=True)


@pytest.mark.parametrize(
    "game", [games.kayles, games.nim, games.subtraction(2, 3), games.lasker, games.twenty_one]
)
def test_counts_of_sums(game):
    span = range(16, 22) if game is games.twenty_one else range(6)
    sums = [*itertools.product(span, repeat=3)]
    lost = [own for own in sums if not brute_wins(pieces(game(*own)), True)]
    assert len(lost) == count(game, span, copies=3, misere=True).P
    assert len(lost) % 7 == count(game, span, copies=3, mod=7, misere=True).P
    assert len(lost) == count(game, span, span, span, misere=True).P
    assert [*table(game, span, span, span, misere=True).p_positions()] == lost
    kept = count(game, span, span, span, where="a < b", sum="c", misere=True)
    assert kept.sum == sum(c for a, b, c in lost if a < b)


@pytest.mark.slow(every=4)
@pytest.mark.parametrize("by_automaton", [False, True])
@pytest.mark.parametrize("game", [games.kayles, games.lasker, code("4.4"), code("0.52")], ids=str)
def test_filtered_counts_agree_with_each_heap_in_turn(game, by_automaton, monkeypatch):
    monkeypatch.setattr("grundy.planning.monoids._MOST_FICKLE", 10)

    def answers():
        for span, where in ((range(1, 400), "n % 5 != 2"), (range(9, 330), "n > 400")):
            found = count(game, span, where=where, sum="n + 1", misere=True)
            yield found.P, found.N, found.sum
            yield count(game, span, where=where, copies=3, misere=True).P
            yield table(game, span, where=where, misere=True, outcome_only=True).outcomes

    in_turn = [*answers()]
    monkeypatch.setattr("grundy.planning.misere_boxes._FEW", 0)
    monkeypatch.setattr("grundy.planning.counting.STREAMED", 0 if by_automaton else 10**6)
    assert [*answers()] == in_turn


def test_a_filtered_count_of_far_heaps():
    lost = count(games.kayles, range(1, 10**18), where="n % 2 == 0", sum="n", misere=True)
    assert (lost.P, lost.total, lost.sum) == (3, 10**18 // 2 - 1, 4 + 12 + 20)


def test_counts_by_nim_values_agree_with_those_in_the_monoid():
    for game in (games.nim, games.lasker):
        near = count(game, range(1, 50), copies=3, misere=True).P
        with mock.patch("grundy.planning.monoids._MOST_FICKLE", 10):
            assert near == count(game, range(1, 50), copies=3, misere=True).P
    assert count(games.kayles, range(1, 10**18), misere=True).P == 5


@pytest.mark.parametrize(
    "position",
    [
        games.cram("..#./..../#..."),
        games.cram(2, 3) + games.placement("L3")(2, 4),
        games.node_kayles("a-b-c-d-e-f,b-e,f-g"),
        games.arc_kayles("a-b-c-d-e-f,b-e,f-g") + games.chomp(2, 2),
        games.notakto("X../..X/...", ".X./X../..."),
    ],
)
def test_boards(position):
    with mock.patch("grundy.misere.search.SMALL_REGION", 3), Budget() as budget:
        wins = Monoids(Planner(Play.MISERE, budget)).search.wins(pieces(position))
    after = [own for _, (own,) in brute_moves(pieces(position))]
    assert (
        wins == (solve(position, misere=True).outcome == "N") == brute_wins(pieces(position), True)
    )
    found = solve(position, misere=True, count_moves=True).move_count
    assert bool(found) == any(not brute_wins(own, True) for own in after)


def test_a_users_rules_get_the_theorem_and_a_certificate(tmp_path):
    found = quotient(rules(KAYLES))
    assert (found.order, found.complete, found.to_heap) == (40, True, 166)
    (path := tmp_path / "proof.json").write_text(found.certificate())
    assert "yield split(left, n - take - left)" in str(check(path))
    assert solve(rules(KAYLES)(10**9, 10**9), misere=True).outcome == "P"


def test_a_limit_gives_the_last_quotient_that_was_verified(grundy):
    result = grundy("quotient 0.3102 --json --certificate proof.json")
    assert (result.code, result.json["status"], result.json["complete"]) == (3, "proved", False)
    assert "may be infinite" in result.json["notes"][0]
    assert result.json["order"] == quotient(code("0.3102"), to=result.json["to_heap"]).order
    assert grundy("check proof.json").code == 0


def test_a_game_with_no_code_stops_where_it_is_told():
    game = load('@game(where="n >= 1")\ndef g(n):\n    yield from {n // 2, n - 1} - {0}')
    found = quotient(game, to=9)
    assert (found.complete, [*found.pretension]) == (False, [*range(1, 10)])
    with mock.patch("grundy.api.quotient.HOPELESS_STEPS", 5e4):
        assert "No theorem" in quotient(rules("if n:\n    yield n // 2")).notes[0]


def altered(found, tmp_path, change):
    data = json.loads(found.certificate())
    del data["sha256"]
    change(data["quotient"])
    (path := tmp_path / "forged.json").write_text(json.dumps(data | {"sha256": digest(data)}))
    return check(path)


def replaced(text, place, number):
    words = text.split()
    words[place] = str(number)
    return " ".join(words)


def test_no_altered_entry_passes_the_check(tmp_path):
    found = quotient(code("0.34"))
    for x, y in itertools.combinations_with_replacement(range(found.order), 2):

        def change(data, x=x, y=y):
            wrong = (int(data["table"][x].split()[y]) + 1 + x) % found.order
            wrong = wrong if str(wrong) != data["table"][x].split()[y] else wrong + 1
            data["table"][x] = replaced(data["table"][x], y, wrong)
            data["table"][y] = replaced(data["table"][y], x, wrong)

        assert altered(found, tmp_path, change).status == "rejected"
    for heap, shift in itertools.product(range(found.to_heap + 1), (1, 2)):

        def change(data, heap=heap, shift=shift):
            own = int(data["pretension"].split()[heap])
            data["pretension"] = replaced(data["pretension"], heap, (own + shift) % found.order)

        assert altered(found, tmp_path, change).status == "rejected"


@pytest.mark.parametrize(
    ("game", "change", "cause"),
    [
        ("0.34", {"p_portion": "1"}, "has no move into it"),
        ("0.34", {"p_portion": "0"}, "no move a loss"),
        ("0.34", {"p_portion": "99"}, "no element"),
        ("0.34", {"cycle": {"preperiod": 0, "period": 1, "saltus": 0}}, "do not prove"),
        ("0.34", {"code": {"digits": {"1": "3"}}}, "move"),
        ("0.3", {"table": ["0 1 2", "1 2 1", "2 1 2"], "pretension": "0 1 2 1 2 1 2"}, "act alike"),
        ("0.3", {"table": ["0 1 2", "1 0 2", "2 2 2"]}, "belongs to no sum"),
    ],
)
def test_a_false_quotient_is_rejected(game, change, cause, tmp_path):
    assert cause in altered(quotient(code(game)), tmp_path, lambda d: d.update(change)).method


def test_a_listing_may_not_loop(tmp_path):
    found = quotient(games.cram(2, 3) + games.nim(2))
    assert altered(found, tmp_path, lambda data: None).status == "proved"
    verdict = altered(found, tmp_path, lambda d: d["positions"][1]["options"].append("2"))
    assert "leads onward" in verdict.method


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("quotient wythoff", "Give positions"),
        ("quotient chocolate 2 3", "makes offers"),
        ("quotient kayles 3 --to 4", "no positions"),
        ("quotient kayles --to 10**7", "from 0 to 1,000,000"),
        ("solve nim 3 --genus", "goes with misère play"),
        ("solve twins THH --misere --genus", "no genus"),
        ("solve notakto 0", "1 to 1,000 boards"),
        ("solve notakto X../.O./...", "three rows of three"),
        ("solve notakto X.../../...", "three rows of three"),
    ],
)
def test_refusals(line, cause, grundy):
    result = grundy(line)
    assert (result.code, cause in result.err) == (2, True), result.err


def test_notakto_as_people_type_it(grundy, tmp_path):
    (tmp_path / "boards.txt").write_text(
        "\ufeffx . .\r\n. . .\r\n. . .\r\n\r\n.X.\r\nX..\r\n...\r\n"
    )
    ways = [
        "X../.../... .X./X../...",
        "x........ .x.x.....",
        "boards.txt",
        "x../…/... + .#./#../...",
    ]
    assert len({grundy(f"solve notakto {way} --json").out for way in ways}) == 1
    assert [solve(games.notakto(k)).outcome for k in range(1, 5)] == [*"NPNP"]
    with pytest.raises(InputError):
        games.notakto(2, 3)
