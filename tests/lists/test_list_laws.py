"""Laws for any length, their certificates, and the answers and counts that come from them."""

import functools
import itertools
import json
import random
import re

import pytest
import random_lists
from helpers import STORED, examples, load
from hypothesis import given
from hypothesis import strategies as st
from random_lists import holds, list_game, loser, small_lists, small_positions, small_words

from grundy import check, count, games, nim_sum, prove, solve
from grundy.certificates.document import digest
from grundy.errors import BeyondError
from grundy.list_laws import patterns
from grundy.list_laws.counting import ListCounter
from grundy.list_laws.regular import Dfa
from grundy.list_rules.rules import ListRules, spec_of
from grundy.runtime.budget import Budget

TAKE = """
@game({})
def g(*piles):
    for i, p in enumerate(piles):
        if {}:
            for left in {}:
                yield piles[:i] + (left,) + piles[i + 1:]
"""
REWRITE = """
@game(alphabet="ab")
def g(s: str):
    for i in range(len(s)):
        for old, new in {}:
            if s.startswith(old, i):
                yield s[:i] + new + s[i + len(old):]
"""
SOURCES = {
    "nim": TAKE.format("", "True", "range(p)"),
    "misere": TAKE.format("misere=True", "True", "range(p)"),
    "greedy": TAKE.format("", "p == max(piles)", "range(p)"),
    "three": TAKE.format("", "True", "range(max(0, p - 3), p)"),
    "stairs": """
@game
def g(*piles):
    for i in range(1, len(piles)):
        for k in range(1, piles[i] + 1):
            after = list(piles)
            after[i] -= k
            after[i - 1] += k
            yield tuple(after)
""",
    "pins": REWRITE.format((("a", "b"), ("aa", "bb"))),
    "pairs": REWRITE.format((("ab", ""), ("ba", ""))),
    "automaton": REWRITE.format((("bb", "ab"), ("aba", "a"))),
}


@functools.cache
def proved(name):
    game = load(SOURCES[name])
    return game, prove(game)


def assert_law_is_right(game, law):
    loses = loser(game)
    for position, names in small_positions(game):
        assert bool(holds(law, **names)) == loses(*position), (law, position)


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("name", SOURCES)
def test_a_law_is_proved_and_its_certificate_holds(name, tmp_path):
    game, verdict = proved(name)
    assert verdict.status == "proved"
    assert_law_is_right(game, verdict.law)
    (path := tmp_path / "proof.json").write_text(verdict.certificate())
    assert (check(path).status, check(path).law) == ("proved", verdict.law)


@pytest.mark.parametrize("name", ["induction", "parts", "automaton"])
def test_stored_certificates_hold(name):
    assert check(STORED / "certificates" / f"1-list-{name}.json").status == "proved"


@pytest.mark.slow(every=2)
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("stairs", "1::2", "::2"),
        ("stairs", "after[i - 1] += k", "after[i - 1] += k * (k != 99)"),
        ("stairs", "range(1, len(piles))", "range(1, min(len(piles), 50))"),
        ("misere", '"misere": true', '"misere": false'),
        ("misere", "> 1", "> 2"),
        ("greedy", '"ranking": ["sum(piles)"]', '"ranking": ["len(piles)"]'),
        ("three", "p - 3", "p - 4"),
        ("three", "if True", "if i < 40"),
        ("nim", '"misere": false', '"misere": true'),
        ("nim", '"claim": null', '"claim": "nim_sum(piles[:99]) == 0"'),
        ("pins", "('aa', 'bb')", "('aaa', 'bbb')"),
        ("automaton", "('aba', 'a')", "('aba', 'b')"),
        ("automaton", '"accepting": "0 ', '"accepting": "'),
    ],
)
def test_a_changed_certificate_is_refused(name, old, new, tmp_path):
    data = json.loads(proved(name)[1].certificate())
    del data["sha256"]
    text = json.dumps(data)
    assert old in text
    data = json.loads(text.replace(old, new))
    (path := tmp_path / "proof.json").write_text(json.dumps(data | {"sha256": digest(data)}))
    assert check(path).status == "rejected"


@pytest.mark.slow
@examples(16)
@given(st.randoms(use_true_random=False))
def test_the_laws_of_random_games_are_right(rng):
    game = list_game(rng)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grundy.api.prove.PATIENCE", 2e6)
        verdict = prove(game)
    if verdict.status == "proved" and verdict.law:
        assert_law_is_right(game, verdict.law)


@examples(16)
@given(st.randoms(use_true_random=False), st.sampled_from(["nim", "misere", "stairs", "greedy"]))
def test_a_changed_law_is_proved_only_if_it_is_right(rng, name):
    game, known = proved(name)
    claim = f"({known.law}) {rng.choice(['and', 'or', '!='])} ({random_lists.law(rng, 0)})"
    verdict, loses = prove(game, claim), loser(game)
    wrong = [x for x in small_lists() if bool(holds(claim, piles=x)) != loses(*x)]
    assert verdict.status == "refuted" or not wrong
    if verdict.status == "refuted":
        (piles,) = verdict.counterexample
        assert bool(holds(claim, piles=piles)) != bool(holds(known.law, piles=piles))
        assert not [x for x in wrong if (len(x), sum(x), x) < (len(piles), sum(piles), piles)]


@pytest.mark.parametrize(
    ("name", "claim", "least"),
    [
        ("nim", "nim_sum(p % 1024 for p in piles) == 0", (1024,)),
        ("stairs", "nim_sum(piles[1:6:2]) == 0", (0, 0, 0, 0, 0, 0, 0, 1)),
        ("pairs", "min(s.count('a'), s.count('b')) % 2 == 0 and len(s) != 9", "a" * 9),
    ],
)
def test_the_least_counterexample_may_be_far(name, claim, least):
    verdict = prove(proved(name)[0], claim)
    assert (verdict.status, verdict.counterexample) == ("refuted", (least,))


def test_claims_about_values_and_about_some_positions():
    game = proved("three")[0]
    assert prove(game, "nim_sum(p % 4 for p in piles)", values=True).status == "proved"
    assert prove(game, "nim_sum(piles)", values=True).counterexample == ((4,),)
    assert prove(game, "nim_sum(piles) == 0", where="all(p < 4 for p in piles)").status == "proved"


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("name", [*SOURCES][:-1])
def test_a_long_position_has_a_legal_winning_move(name):
    (game, verdict), rng, outcomes = proved(name), random.Random(1), set()
    for length in range(90, 93):
        word, piles = "".join(rng.choices("ab", k=length)), rng.choices(range(5), k=length)
        position = (word,) if game.alphabet else (*piles,)
        answer = solve(game(*position), moves=1, outcome_only=True)
        assert (answer.outcome == "P") == bool(holds(verdict.law, s=word, piles=position))
        outcomes.add(answer.outcome)
        for move in answer.winning_moves:
            (after,) = move.to
            assert (after[0] if game.alphabet else after) in game.rules(*position)
            assert holds(verdict.law, s=after[0], piles=after)
        assert len(answer.winning_moves) == (answer.outcome == "N")
    assert "N" in outcomes


def test_all_the_winning_moves_of_many_piles_are_listed():
    piles = (*range(1, 41),)
    answer = solve(proved("three")[0](*piles, 1), moves="all")
    expected = {x for x in proved("three")[0].rules(*piles, 1) if not nim_sum(p % 4 for p in x)}
    assert {move.to[0] for move in answer.winning_moves} == expected


def test_a_fixed_number_of_piles_gets_the_law_for_any_number():
    game = proved("stairs")[0]
    verdict, loses = prove(game, piles=7), loser(game)
    assert verdict.status == "proved"
    for piles in itertools.product(range(2), repeat=7):
        assert holds(verdict.law, **dict(zip(verdict.names, piles, strict=True))) == loses(*piles)


@pytest.mark.slow
def test_the_closed_form_of_staircase_nim_is_proved():
    verdict = prove(games.staircase_nim)
    assert verdict.status == "proved"
    for steps in small_lists()[1:]:
        value = games.staircase_nim.closed_form.value(*steps)
        assert holds(verdict.law, **{verdict.names[0]: steps}) == (value == 0)


@examples(150)
@given(st.randoms(use_true_random=False), st.sampled_from([None, 7, 1000]))
def test_counts_along_the_piles_agree_with_a_visit_to_each_list(rng, mod):
    text, reader = random_lists.law(rng), ListRules(spec_of(proved("nim")[0], False))
    starts = [rng.randint(0, 9) for _ in range(rng.randint(1, 3))]
    spans = [range(start, start + rng.randint(1, 13)) for start in starts]
    try:
        with Budget() as budget:
            (found,) = ListCounter([reader.read(text).term], spans, budget).counts(mod)
    except BeyondError:
        return
    expected = sum(bool(holds(text, piles=x)) for x in itertools.product(*spans))
    assert (found - expected) % (mod or 10**9) == 0, text


def test_arrays_of_a_thousand_piles_are_counted():
    prime, sizes = 10**9 + 7, range(1, 10**9 + 1)
    by_copies = count(games.nim, sizes, copies=500, mod=prime).P
    stairs = count(proved("stairs")[0], sizes, piles=1000, mod=prime).P
    assert stairs == by_copies * pow(len(sizes), 500, prime) % prime


@examples(100)
@given(st.randoms(use_true_random=False))
def test_an_automaton_and_its_pattern_accept_the_same_words(rng):
    size = rng.randint(1, 4)
    table = tuple((rng.randrange(size), rng.randrange(size)) for _ in range(size))
    law = Dfa(table, frozenset(state for state in range(size) if rng.random() < 0.5))
    text = patterns.text_of(law, "a.", "s")
    other = f"fullmatch({rng.choice(['a*', '(a|[.]a)*', '[^a]+a?', '.{2,3}', '(..)*'])!r}, s)"
    words = [(s, law.accepts([*map("a.".index, s)])) for s in small_words("a.", 8)]
    assert all(bool(holds(text, s=s)) == accepted for s, accepted in words)
    with Budget() as budget:
        found = patterns.difference(law, other, "a.", "s", budget)
    least = next((s for s, accepted in words if bool(holds(other, s=s)) != accepted), None)
    assert found is None if least is None else "".join("a."[x] for x in found) == least


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("nim", "highest binary digit"),
        ("misere", "at least two piles exceed 1"),
        ("stairs", "highest binary digit"),
        ("greedy", "number of largest piles is even"),
        ("three", "nim-sum of the values"),
    ],
)
def test_the_written_solution_is_an_argument(name, phrase, grundy, tmp_path):
    (tmp_path / "rules.py").write_text(f"from grundy import game\n{SOURCES[name]}")
    assert grundy("prove rules.py --write out.md").code == 0
    text = (tmp_path / "out.md").read_text("utf-8")
    assert phrase in text
    assert not re.search("computer|certificate", text)


def test_a_position_is_read_from_a_file(grundy, tmp_path):
    (tmp_path / "rules.py").write_text(f"from grundy import game\n{SOURCES['stairs']}")
    (tmp_path / "in.txt").write_bytes(b"\xef\xbb\xbf" + b"5 7\t2\r\n7\r\n" * 100 + b"1 3\n")
    answer = grundy("solve rules.py --position in.txt --json").json
    assert answer["outcome"] == "N"
    assert "missing.txt" in grundy("solve rules.py --position missing.txt").err


def test_a_family_takes_a_path(grundy, tmp_path):
    (tmp_path / "takes 1,2.txt").write_text("1 3 4")
    (tmp_path / "rules.py").write_text(
        "from pathlib import Path\nfrom grundy import game\n"
        "def takes(file: Path):\n    sizes = [*map(int, file.read_text().split())]\n"
        "    @game\n    def heap(n):\n        yield from (n - k for k in sizes if k <= n)\n"
        "    return heap\n"
    )
    assert grundy("solve 'rules.py:takes:takes 1,2.txt' 7 --json").json["outcome"] == "P"
    assert "nothing.txt" in grundy("solve rules.py:takes:nothing.txt 7").err
