"""Nothing false is called proved."""

import ast
import itertools
import json
import random

import pytest
import z3
from helpers import brute_labels, examples, few_tables, load, rules, says, symbolic_of
from hypothesis import assume, given
from random_laws import program, small_game
from random_rules import any_program, dressed_program, seeds

from grundy import RulesError, games, prove
from grundy.errors import NotPlainError, UndecidedError
from grundy.laws.moves import label_by, options_meeting
from grundy.logic.automata.algebra import Algebra
from grundy.logic.formulas import TRUE
from grundy.logic.prover import Prover
from grundy.logic.smt import Linear
from grundy.logic.smtlib import script
from grundy.rules import integers, read_game, read_rules, snapshot
from grundy.runtime.budget import Budget


@examples(30)
@given(seeds)
def test_a_snapshot_reads_as_the_live_rules(seed):
    game = load(any_program(random.Random(seed)))
    restored, _ = snapshot.restore(json.loads(json.dumps(snapshot.take(game.rules, {}))))
    live, kept = read_game(game, integers(2)), read_rules(restored, False, integers(2))
    assert repr(kept) == repr(live)


@examples(30)
@given(seeds)
def test_a_certificate_reads_as_rules_that_are_wrapped_or_made(seed):
    game = load(source := dressed_program(random.Random(seed)))
    try:
        live = read_game(game, integers(2))
    except NotPlainError:
        assume(False)
    saved = snapshot.as_shown(json.loads(json.dumps(snapshot.take(game.rules, {}))))
    assert repr(read_rules(snapshot.restore(saved)[0], False, integers(2))) == repr(live), source


@examples(60)
@given(seeds)
def test_clauses_give_the_moves_of_the_generator(seed):
    rng = random.Random(seed)
    game, prover = load(source := program(rng)), Prover(Budget(), False, patience=5e5)
    try:
        symbolic = symbolic_of(game)
        for position in [(rng.randint(0, 9), rng.randint(0, 9)) for _ in range(3)]:
            found = set(options_meeting(symbolic, prover, position, lambda _: TRUE, {}))
            assert found == set(game.options(position)), (source, position)
    except UndecidedError:
        assume(False)


@examples(25)
@given(seeds)
def test_many_takes_merge_into_the_same_moves(seed):
    rng = random.Random(seed)
    guard = rng.choice(["", "and b != 2", "and (a - k) % 3", "and a % 2", "and k != b"])
    target = rng.choice(["a - k, b", "a - k, b + 1", "a - k, a", "a - k, k"])
    body = f"for k in {tuple(rng.sample(range(1, 20), 12))}:\n  if k <= a {guard}: yield {target}"
    game, prover = rules(body, "@game\ndef g(a, b):"), Prover(Budget(), False)
    position = rng.randint(0, 25), rng.randint(0, 5)
    found = options_meeting(symbolic_of(game), prover, position, lambda _: TRUE, {})
    assert set(found) == set(game.options(position)), body


def far_labels(game, width):
    """The laws were guessed on 512 heaps, or on 31 x 31."""
    box = itertools.product(range(2500 if width == 1 else 90), repeat=width)
    return brute_labels(game, sorted(box, key=sum), bool(game.misere))


@pytest.mark.parametrize("width", [1, 2])
@examples(4)
@given(seed=seeds)
def test_proved_laws_agree_with_brute_force(width, seed):
    rng = random.Random(seed)
    game = load(source := small_game(rng, width))
    values = rng.random() < 0.3 and not game.misere and not game.offers
    with few_tables(3 - width):
        verdict = prove(game, values=values)
    assume(verdict.status == "proved")
    theorem = verdict._theorem
    for position, label in far_labels(game, width).items():
        if verdict.law is None:
            assert label_by(theorem.symbolic, theorem.proof.law, position) == min(label, 1), source
        else:
            wanted = label if values else label == 0
            assert says(verdict.law, verdict.names, position) == wanted, (source, position)


def mutations(law):
    """Each law that differs from this one in one number, operator or comparison."""
    swaps = {ast.Eq: ast.LtE, ast.LtE: ast.Lt, ast.In: ast.NotIn, ast.And: ast.Or, ast.Or: ast.And}
    swaps |= {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.BitXor: ast.BitOr, ast.BitAnd: ast.BitXor}
    for place, _ in enumerate(ast.walk(ast.parse(law))):
        node = list(ast.walk(tree := ast.parse(law)))[place]
        if isinstance(node, ast.Constant):
            node.value += 1
        elif isinstance(node, ast.Compare) and type(node.ops[0]) in swaps:
            node.ops[0] = swaps[type(node.ops[0])]()
        elif type(getattr(node, "op", None)) in swaps:
            node.op = swaps[type(node.op)]()
        else:
            continue
        yield ast.unparse(tree)


KAYLES = """
@game
def g(n):
    for k in (1, 2):
        for left in range(n - k + 1):
            yield split(left, n - k - left)
"""
TRUE_LAWS = [
    (games.three_checkers, "m % 2 == 0 and n % 2 == 0", {}),
    (games.chocolate, "n & -n == m & -m", {}),
    (games.wythoff, "min(m, n) == (abs(m - n) + isqrt(5 * (m - n) ** 2)) // 2", {}),
    (games.subtraction(1, 3, 4), "n % 7 in (0, 2)", {}),
    (games.subtraction(1, 2, 3), "n % 4 == 1", {"misere": True}),
    (games.nim, "a ^ b ^ c == 0", {"piles": 3}),
    (games.nim, "a ^ b", {"piles": 2, "values": True}),
    (games.twins, "n - 1", {"values": True}),
    (load(KAYLES), "n == 0", {}),
]


@pytest.mark.parametrize("blind", [False, True], ids=["with tables", "by the provers alone"])
@pytest.mark.parametrize(("game", "law", "asked"), TRUE_LAWS, ids=[law for _, law, _ in TRUE_LAWS])
def test_no_mutation_of_a_true_law_is_proved(game, law, asked, blind, monkeypatch):
    true = prove(game, law, **asked)
    assert true.status == "proved"
    if blind:
        monkeypatch.setattr("grundy.laws.search.LawSearch._compare", lambda *_: None)
    least = 1 if game.where else 0
    box = itertools.product(range(least, 14), repeat=len(true.names))
    box = sorted(box, key=lambda position: (sum(position), position))
    for mutant in mutations(law):
        try:
            wrong = [p for p in box if says(mutant, true.names, p) != says(law, true.names, p)]
        except ValueError:  # The root of a negative number.
            continue
        if wrong:
            with few_tables(1):
                verdict = prove(game, mutant, **asked)
            assert verdict.status != "proved", mutant
            if not blind or verdict.status == "refuted":
                assert (verdict.status, verdict.counterexample) == ("refuted", wrong[0]), mutant


@pytest.mark.parametrize("game", [games.three_checkers, games.chocolate, games.subtraction(1, 2)])
@pytest.mark.parametrize("answers", [0, 1, 3])
def test_a_solver_that_times_out_proves_nothing(game, answers, monkeypatch):
    real, calls = z3.Solver.check, itertools.count()

    def give_up(*_):
        raise TimeoutError

    monkeypatch.setattr(
        z3.Solver, "check", lambda s: real(s) if next(calls) < answers else z3.unknown
    )
    monkeypatch.setattr(Algebra, "_allow", give_up)
    with few_tables(2):
        verdict = prove(game)
    assert verdict.status in ("checked", "unknown")
    assert any("ran out of time" in note for note in verdict.notes)


def test_the_automata_overrule_a_wrong_unsat(monkeypatch):
    real = Linear.find

    def careless(self, formula, steps):
        return None if "(exists " in script(formula) else real(self, formula, steps)

    monkeypatch.setattr(Linear, "find", careless)
    assert prove(games.three_checkers, "m == n == 0").status == "refuted"


TAKE_TWO = "for k in (1, 2):\n  if k <= n: yield n - k\n"


@pytest.mark.parametrize("heap", [1000002, 3 * 10**30])
def test_a_rule_that_applies_only_far_out(heap):
    verdict = prove(rules(f"{TAKE_TWO}if n == {heap}: yield 0"), "n % 3 == 0")
    assert (verdict.status, verdict.counterexample) == ("refuted", (heap,))
    assert verdict.winning_move.to == ((0,),)


def test_a_guess_is_mended_at_a_far_counterexample():
    far = 3 * 10**30
    law = prove(rules(f"{TAKE_TWO}if n == {far}: yield 0")).law
    assert [n - far for n in range(far - 6, far + 8) if says(law, "n", [n])] == [-6, -3, 1, 4, 7]


def test_a_far_counterexample_is_not_called_least_unless_it_is_shown_so():
    body = "if a: yield a - 1, b + 1\nif b == 10**20: yield a, 0"
    with few_tables(1):
        verdict = prove(rules(body, "@game\ndef g(a, b):"), "a % 2 == 0")
    assert (verdict.status, verdict.counterexample) == ("refuted", (0, 10**20))
    assert "least" not in verdict.method + str(verdict)


@pytest.mark.parametrize(
    "body",
    [
        "yield n + 1",
        "if n: yield n - 1\nif n == 10**30: yield n + 1",
    ],
)
def test_a_law_needs_play_to_end(body):
    with few_tables(0):
        verdict = prove(rules(body), "n % 2 == 0")
    assert verdict.status == "unknown"
    assert "play may not end" in verdict.notes[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("if n == 10**30: yield -2", "leaves the game"),
        ("assert n != 10**30", "AssertionError"),
        ("k = 0\nwhile n == 10**30 and k >= 0: k += 1", "never finish"),
    ],
)
def test_a_fault_far_out_is_reported(line, message):
    with pytest.raises(RulesError, match=message):
        prove(rules(TAKE_TWO + line), "n % 3 == 0")


def test_equal_parts_do_not_cancel_beside_an_offer_or_under_misere_play():
    twice = "if n == 1: yield split()\nif n >= 2: yield split(n - 1, n - 1)"
    assert prove(rules(twice), "n == 0").status == "proved"
    for game, claim in [
        (rules(twice.replace("n >= 2", "n == 10**9"), "@game(misere=True)\ndef g(n):"), "n == 1"),
        (rules("if n == 10**9 + 1: yield split(1, 1)\nelif n: yield offer(n - 1)"), "n % 2 == 0"),
    ]:
        with few_tables(1):
            assert prove(game, claim).status == "checked"


def test_two_winning_parts_are_not_taken_for_a_win():
    """1 + 3 is lost, since both have the value 1, so the heap 10**9 is won."""
    game = rules("if n: yield n - 1\nif n == 10**9: yield split(1, 3)")
    with few_tables(1):
        assert prove(game, "n % 2 == 0").status in ("checked", "refuted")
