"""Loopy sums equal a retrograde analysis of the product graph, and winning moves never circle."""

import graphlib
import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import examples
from hypothesis import given
from hypothesis import strategies as st

from grundy import InputError, count, game, games, offer, plot, solve, split, table
from grundy.engines import native
from grundy.model.convention import play_of
from grundy.playing.engine import Engine
from grundy.playing.match import Match

ORDER = 6
VERTEX = st.integers(0, ORDER - 1)
GRAPHS = st.tuples(
    *(st.lists(st.integers(0, min(v + 1, ORDER - 1)), max_size=4) for v in range(ORDER))
)


def retrograde(moves, misere=False):
    """From each state's moves, each a list of what the opponent may keep."""
    found = {state: "N" if misere else "P" for state, own in moves.items() if not own}
    for _ in moves:
        for state, own in moves.items():
            kept = [{found.get(choice) for choice in move} for move in own]
            if state not in found and {"P"} in kept:
                found[state] = "N"
            elif state not in found and all("N" in outcomes for outcomes in kept):
                found[state] = "P"
    return {state: found.get(state, "D") for state in moves}


def product(*graphs):
    return {
        state: [
            [(*state[:i], head, *state[i + 1 :])]
            for i, g in enumerate(graphs)
            for head in g[state[i]]
        ]
        for state in itertools.product(*(range(len(graph)) for graph in graphs))
    }


def written(graph):
    return game(loopy=True)(lambda v: graph[v])


def tokens(graph):
    return games.digraph(dict(enumerate(graph)))


@pytest.mark.slow(every=2)
@pytest.mark.parametrize(("make", "misere"), [(written, False), (tokens, False), (tokens, True)])
@examples(8)
@given(GRAPHS)
def test_sums_and_their_moves(make, misere, graph):
    rules, moves = make(graph), product(graph, graph, [[], [0], [0, 1]])
    outcomes, played = retrograde(moves, misere), {}
    for state, outcome in outcomes.items():
        found = solve(rules(*state[:2]) + games.nim(state[2]), moves="all", misere=misere)
        assert found.outcome == outcome
        listed = found.winning_moves + found.drawing_moves
        after = {(*state[: m.part], *m.to[0], *state[m.part + 1 :]) for m in listed}
        every = {own for (own,) in moves[state]}
        if outcome == "D":
            assert after == {own for own in every if outcomes[own] == "D"}
        else:
            assert after <= {own for own in every if outcomes[own] == "P"}
            assert bool(after) == (outcome == "N" and bool(every))
            played[state] = after if outcome == "N" else every
    graphlib.TopologicalSorter(played).prepare()  # Whichever listed moves are made, play ends.


@examples(10)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), min_size=5, max_size=30))
def test_compiled_analysis(monkeypatch, edges):
    monkeypatch.setattr(native, "_PASSES_A_STEP", 0)
    graph = [[b for a, b in edges if a == v and (b < a or (a + b) % 3 == 0)] for v in range(12)]
    rules, outcomes = tokens(graph), retrograde(product(graph, graph))
    assert {state: solve(rules(*state)).outcome for state in outcomes} == outcomes


@pytest.mark.parametrize("misere", [False, True])
@examples(15)
@given(GRAPHS, st.integers(1, 3))
def test_tables_and_counts(misere, graph, copies):
    rules, outcomes = written(graph), retrograde(product(*[graph] * copies), misere)
    shown = table(rules, *[range(ORDER)] * copies, misere=misere)
    assert np.ravel(shown.outcomes).tolist() == [*outcomes.values()]
    tally = Counter(outcomes.values())
    assert (shown.to_numpy() == -2).sum() == tally["D"]
    for found in (
        count(rules, range(ORDER), copies=copies, misere=misere),
        count(rules, *[range(ORDER)] * copies, misere=misere),
        count(tokens(graph), copies=copies, misere=misere),
    ):
        assert (found.P, found.N, found.D, found.total) == (
            *map(tally.__getitem__, "PND"),
            len(outcomes),
        )
    reduced = count(rules, range(ORDER), copies=copies, mod=4, misere=misere)
    assert (tally["P"] % 4, tally["N"] % 4, tally["D"] % 4) == (reduced.P, reduced.N, reduced.D)


@pytest.mark.parametrize("misere", [False, True])
@examples(40)
@given(st.tuples(*[st.lists(st.lists(VERTEX, min_size=1, max_size=2), max_size=2)] * ORDER))
def test_offers_round_a_cycle(misere, moves):
    rules = game(loopy=True)(lambda v: (offer(*move) for move in moves[v]))
    outcomes = retrograde(dict(enumerate(moves)), misere)
    assert table(rules, range(ORDER), misere=misere).outcomes == [*outcomes.values()]
    for start in (v for v, outcome in outcomes.items() if outcome == "N"):
        match = Match(rules(start), Engine(play_of([rules], misere)), you_start=False)
        while not match.ending():
            assert len(match.history) < 8 * ORDER
            match.play(match.advice())
        assert match.ending().endswith("grundy wins.")


def test_splits_beside_a_cycle():
    moves = [[], [0], [3, 0], [2], [split(2, 1)], [split(2, 2)], [split(), 6], [split(2, 4)]]
    rules, graph = written(moves), moves[:4]
    pairs = retrograde(product(graph, graph))
    after = {"P": "N", "N": "P", "D": "D"}
    assert [solve(rules(v)).outcome for v in (4, 5)] == [after[pairs[2, 1]], after[pairs[2, 2]]]
    assert solve(rules(6)).winning_moves[0].to == ()


def test_a_loopy_game_with_no_cycle_keeps_the_fast_paths():
    @game(loopy=True)
    def ending(n):
        for take in (1, 4):
            if take <= n:
                yield n - take

    assert solve(ending(10**18 + 4)).value == 2
    assert count(ending, range(10**12)).P == 4 * 10**11


RULES = """
from grundy import game
@game(loopy=True)
def g(n):
    yield from [[], [0], [1, 3], [2], [0, 3], [0, 1]][n]
"""


def test_draws_in_every_output(grundy):
    Path("g.py").write_text(RULES)
    shown = grundy("table g.py 0..5 --json --out t.csv --plot t.png").json
    assert (shown["values"], shown["outcomes"]) == ([0, 1, None, None, None, 2], [*"PNDDNN"])
    assert Path("t.csv").read_text().split()[3:6] == ["2,,D", "3,,D", "4,,N"]
    assert "[0]  1   D   D   N   2" in grundy("table g.py 0..5").out
    assert "2 has no finite value" in grundy("table g.py 0..5 --out b.txt").err
    counted = grundy("count g.py 0..5 --json").json
    assert (counted["D"], counted["histogram"]) == (2, {"0": 1, "1": 1, "2": 1})
    drawn = grundy("solve g.py 2 --json").json
    assert (drawn["outcome"], drawn["value"], drawn["winning_moves"]) == ("D", None, [])
    assert [move["to"] for move in drawn["drawing_moves"]] == [[[3]]]
    Path("in.txt").write_text("1\n2\n2 1\n5\n")
    assert grundy("solve g.py --batch in.txt").out == "N\t1\nD\nN\nN\t2\n"
    assert grundy("prove g.py --where 'n < 6'").code in (2, 3)


def test_pictures_of_draws():
    rules = written([[], [0], [1, 3], [2]])
    shown = table(rules, range(4), range(4))
    assert ">D</td>" in shown._repr_html_()
    assert "a draw" in [text.get_text() for text in plot(shown).legends[0].get_texts()]
    with pytest.raises(InputError, match="cycle"):
        plot(rules(2))


def test_the_engine_keeps_a_draw():
    rules = written([[], [0], [1, 3], [2, 1]])
    match = Match(rules(2), Engine(play_of([rules], None)), you_start=True)
    assert match.hint() == "Against best play it is a draw. To keep it: Move from 2 to 3."
    for _ in range(5):
        match.play(match.advice())
        assert match.outcome() == "D"
