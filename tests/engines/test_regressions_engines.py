"""Faults that the engines once had."""

import tracemalloc

import numpy as np
import pytest
from helpers import defined_label, load

from grundy import InputError, RulesError, games, solve
from grundy.engines.box import Box
from grundy.engines.compiled.filler import Filler
from grundy.engines.heaps.column import histogram
from grundy.engines.table import TableOracle
from grundy.model.convention import Play
from grundy.runtime.budget import Budget


def test_an_error_in_a_table_does_not_spread_to_the_next_position():
    rules = load("""
        @game
        def g(n):
            if n:
                yield n - 1 + 0 // (n - 50)
    """)
    with Budget() as budget:
        dense = Filler((rules,), Play.VALUES, budget, ((60,),))
        with pytest.raises(RulesError):
            dense.label(((50,),))
        assert dense.label(((41,),)) == defined_label(rules, (41,))
        with pytest.raises(RulesError):
            dense.label(((51,),))


def test_a_checkpoint_is_refused_once_a_keyword_default_changes(tmp_path):
    source = """
        MOST = {}
        @game
        def g(s: str, *, most=MOST):
            for k in range(1, min(most, len(s)) + 1):
                yield s[k:]
    """
    for _ in range(2):
        assert solve(load(source.format(2))("abcdef"), checkpoint=tmp_path / "run").value == 0
    with pytest.raises(InputError, match="rules were changed"):
        solve(load(source.format(3))("abcdef"), checkpoint=tmp_path / "run")


def test_a_solver_serves_one_box_after_another(monkeypatch):
    monkeypatch.setattr(Filler, "start_up_steps", lambda _: 1e-3)
    rules = load("@game\ndef g(n):\n if n: yield n - 1")
    with Budget() as budget:
        solver = TableOracle((rules,), Play.VALUES, budget)
        for size in (10_000, 20_000):
            census = solver.census(Box((rules,), (range(size),)), False)
            assert (census.histogram[0], solver.method) == (size // 2, "compiled table")


def test_a_histogram_of_few_large_values_is_small():
    tracemalloc.start()
    try:
        assert histogram(np.array([1, 2**27, 1], np.uint32)) == {1: 2, 2**27: 1}
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def halving(divide):
    return load(f"@game\ndef g(n):\n    if n: yield n - 1 if n % 2 else n {divide} 2")


@pytest.mark.parametrize("asked", [{}, {"misere": True}, {"outcome_only": True}])
def test_a_move_to_a_float_that_may_be_rounded_is_refused(asked):
    with pytest.raises(RulesError, match="write `n // 2`"):
        solve(halving("/")(10**18 + 2), **asked)


def test_floats_count_as_integers_only_while_they_are_exact():
    true, floor = halving("/"), halving("//")
    assert solve(floor(10**18 + 2)).value == 0
    assert solve(true(2**53 - 2)).value == solve(floor(2**53 - 2)).value
    assert games.nim(2.0**53 - 1) == games.nim(2**53 - 1)
    with pytest.raises(InputError, match="may be rounded"):
        games.nim(2.0**53)
