"""Saved proofs, the cache of laws, and the exports."""

import json
import re
from pathlib import Path

import pytest
import z3
from helpers import STORED, load, says

from grundy import InputError, check, games, prove, solve
from grundy.certificates.document import digest

FIXTURES = STORED / "certificates"
FAMILY = """
def fits(take, heap, slack=0):
    return take + slack <= heap
def g(*takes):
    @game(where="n >= least")
    def heap(n):
        for take in takes:
            if fits(take, n - least) and math.gcd(take, 1):
                yield n - take
    least = 2
    return heap
"""


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("1-formula", "n & -n == m & -m"),
        ("1-periodic", "n % 7 in (2, 4)"),
        ("1-automaton", None),
        ("1-values-where", "a ^ b"),
        ("1-period", None),
        ("1-quotient", None),
        ("1-quotient-positions", None),
        ("1-period-rules", "n + (0 if n == 0 else (-1, 0, 0, 1)[n % 4])"),
    ],
)
def test_released_certificates_hold(name, law):
    verdict = check(FIXTURES / f"{name}.json")
    assert (verdict.status, verdict.law) == ("proved", law)


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(
    ("game", "asked"),
    [
        (load(FAMILY)(1, 3, 4), {}),
        (games.twins, {"values": True}),
        (games.nim, {"piles": 2, "misere": True}),
        (games.welter, {"piles": 2, "where": "a < b"}),
        (games.subtraction(1, 3000), {}),
    ],
)
def test_a_saved_proof_is_checked_with_no_search(game, asked, tmp_path, monkeypatch):
    found = prove(game, **asked)
    (path := tmp_path / "proof.json").write_text(found.certificate())
    monkeypatch.setattr("grundy.laws.sample.Sampler.table", None)
    monkeypatch.setattr("grundy.laws.ranking._fit", None)
    checked = check(path)
    assert (checked.status, checked.law, checked.conditions) == (
        "proved",
        found.law,
        found.conditions,
    )


def resealed(name, change, tmp_path):
    """A certificate changed by somebody who knows how the checksum is made."""
    data = json.loads((FIXTURES / f"{name}.json").read_text())
    del data["sha256"]
    change(data)
    (path := tmp_path / "forged.json").write_text(json.dumps(data | {"sha256": digest(data)}))
    return path


def in_source(old, new):
    def change(data):
        source = data["subject"]["rules"]["functions"][0]["source"]
        assert any(old in line for line in source)
        source[:] = [line.replace(old, new) for line in source]

    return change


def put(path, value):
    def change(data):
        *outer, last = path.split("/")
        for key in outer:
            data = data[int(key) if key.isdigit() else key]
        assert data[int(last) if last.isdigit() else last] != value
        data[int(last) if last.isdigit() else last] = value

    return change


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("1-formula", put("law/text", "n == m")),
        ("1-formula", put("law/text", "n * m == 1")),
        ("1-formula", put("law/text", "x == 1")),
        ("1-formula", put("law/values", True)),
        ("1-formula", put("ranking", ["n"])),
        ("1-formula", put("ranking", [])),
        ("1-formula", put("subject/misere", True)),
        ("1-formula", put("subject/signed", True)),
        ("1-formula", put("subject/where", "n >= 2 and m >= 1")),
        ("1-formula", put("subject/names", ["n", "n"])),
        ("1-formula", put("subject/parameters", ["m", "n"])),
        ("1-formula", put("subject/rules", {})),
        ("1-formula", put("claim", {"kind": "formula", "values": False, "text": "n == m"})),
        ("1-formula", in_source("range(1, n //", "range(2, n //")),
        ("1-periodic", put("law/labels", "0 1 0 1 1 1 0")),
        ("1-periodic", put("law/period", 6)),
        ("1-periodic", put("law/start", 3)),
        ("1-periodic", put("window/threshold", 2)),
        ("1-periodic", put("window/modulus", 0)),
        ("1-periodic", put("claim/text", "n % 7 == 2")),
        ("1-periodic", put("subject/rules/functions/0/names/takes", {"tuple": [1, 3, 4, 700]})),
        ("1-automaton", put("law/accepting", "1")),
        ("1-automaton", put("law/base", 2)),
        ("1-automaton", put("law/transitions/0", "1 1 1 1")),
        ("1-automaton", put("law/transitions/2", "0 0 0 99")),
        ("1-values-where", put("where", None)),
        ("1-values-where", put("confined", True)),
    ],
)
def test_a_forged_proof_is_rejected(name, change, tmp_path):
    verdict = check(resealed(name, change, tmp_path))
    assert (verdict.status, verdict.law) == ("rejected", None)
    assert "altered" not in verdict.method


@pytest.mark.parametrize(
    "change",
    [
        in_source("    for k in range(1, n //", "    open('ran', 'w')\n    for k in range(1, n //"),
        in_source("def ", "@open('ran', 'w').write\ndef "),
        in_source("def ", "open('ran', 'w')\ndef "),
        put("law/text", "open('ran', 'w')"),
        put("subject/where", "__import__('pathlib').Path('ran').touch()"),
        put("subject/rules/functions/0/names/offer", {"library": "exec"}),
    ],
)
def test_nothing_in_a_certificate_is_run(change, grundy, tmp_path):
    assert grundy(f"check {resealed('1-formula', change, tmp_path)}").code == 1
    assert not Path("ran").exists()


def test_cut_or_altered_files_are_rejected(grundy):
    text = (FIXTURES / "1-formula.json").read_text()
    cuts = [text[:length] for length in range(0, len(text) - 2, 97)]
    for damaged in [*cuts, text.replace("chocolate", "toffee", 1), "[]", "\0\xff", "[" * 10**5]:
        Path("proof.json").write_text(damaged, encoding="latin-1")
        result = grundy("check proof.json --json")
        assert (result.code, result.json["status"]) == (1, "rejected")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_other_tools_save_it(grundy, encoding):
    data = json.loads((FIXTURES / "1-formula.json").read_text())
    Path("proof.json").write_text(
        json.dumps(data, indent="\t", sort_keys=True), encoding, newline="\r\n"
    )
    assert grundy("check proof.json").code == 0


def test_a_missing_file_and_a_later_version_are_bad_input(grundy, tmp_path):
    assert "Cannot read none.json" in grundy("check none.json").err
    with pytest.raises(InputError, match="version 2"):
        check(resealed("1-formula", put("version", 2), tmp_path))


def test_laws_are_kept_by_content_and_verified_again(tmp_path):
    family, far = load(FAMILY), 10**30 + 2
    assert "cache" not in solve(family(1, 2)(far), outcome_only=True).method
    (kept,) = (tmp_path / "cache" / "laws").iterdir()
    again = solve(load("# Moved down a line.\n" + FAMILY)(1, 2)(far), outcome_only=True)
    assert (again.outcome, "from the cache" in again.method) == ("N", True)

    other = solve(family(1, 2, 3)(far), outcome_only=True)
    assert (other.outcome, "cache" in other.method) == ("P", False)
    (foreign,) = (path for path in kept.parent.iterdir() if path != kept)
    for content in (foreign.read_text(), kept.read_text()[:200]):
        kept.write_text(content)
        again = solve(family(1, 2)(far), outcome_only=True)
        assert (again.outcome, "cache" in again.method) == ("N", False)


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    assert prove(games.subtraction(1, 2)).status == "proved"


def answers(script):
    context = z3.Context()
    return z3.Z3_eval_smtlib2_string(context.ref(), script).split()


def test_the_exported_queries_are_the_proof(grundy):
    assert grundy("prove three-checkers --smtlib proof.smt2").code == 0
    script = Path("proof.smt2").read_text()
    assert answers(script) == ["unsat"] * 4
    assert "sat" in answers(script.replace("(mod $m 2)", "(mod $m 3)"))
    assert "Left out" in prove(games.chocolate).smtlib()


@pytest.mark.parametrize("game", [games.chocolate, games.three_checkers])
def test_the_drawn_automaton_is_the_law(game):
    verdict = prove(game)
    dot = verdict.dot()
    edges = re.findall(r'(\d+) -> (\d+) \[label="(.*)"\]', dot)
    step = {(a, symbol): b for a, b, label in edges for symbol in label.split("\\n")}
    for position in ((a, b) for a in range(1, 20) for b in range(1, 20)):
        state = "0"
        for digits in zip(*(f"{x:06b}" for x in position), strict=True):
            state = step.get((state, " ".join(digits)))
        assert (f" {state} [shape=doublecircle]" in dot) == says(
            verdict.law, verdict.names, position
        )
