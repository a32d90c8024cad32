"""Lean accepts the exported proofs, and rejects one whose law is wrong."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import load, write_rules
from olympiad import AWKWARD_RULES, SOURCES, proved

from grundy import games, prove
from grundy.api.writing import text_of
from grundy.lean.obligations import lemma_for
from grundy.reasoning.lemmas import LEMMAS, SAME

needs_lean = pytest.mark.skipif(
    not (shutil.which("lean") or os.environ.get("GRUNDY_REQUIRE_TOOLS")), reason="no lean"
)
QUICK = "offer"
STANDARD = {"propext", "Classical.choice", "Quot.sound"}


def lean(text, folder):
    (folder / "Law.lean").write_text(text, "utf-8")
    return subprocess.run(["lean", "Law.lean"], cwd=folder, capture_output=True, encoding="utf-8")


def assert_accepted(verdict, folder):
    done = lean(text := text_of(verdict, ".lean"), folder)
    assert done.returncode == 0, done.stdout
    (axioms,) = re.findall(r"depends on axioms: \[(.*)\]", done.stdout)
    assert {*axioms.split(", ")} <= STANDARD
    assert not re.search(r"\b(sorry|native_decide|import)\b|^\s*axiom", text, re.M)
    assert verdict.law in text


@needs_lean
@pytest.mark.parametrize(
    "name", [x if x in QUICK else pytest.param(x, marks=pytest.mark.slow) for x in SOURCES]
)
def test_lean_accepts_the_export(name, tmp_path):
    assert_accepted(proved(name)[1], tmp_path)


@needs_lean
@pytest.mark.slow
@pytest.mark.parametrize(
    "ask",
    [
        lambda: prove(load(AWKWARD_RULES, "a_b_")),
        lambda: prove(games.subtraction(2, 5, 7), misere=True),
        lambda: prove(games.subtraction(1, 4, 10)),
        lambda: prove(games.nim, piles=3, misere=True),
        lambda: prove(games.same_nim, piles=3),
        lambda: prove(games.lino_calvin),
        lambda: prove(games.turning_turtles),
        lambda: prove(games.three_checkers, where="m == n"),
    ],
)
def test_lean_accepts_other_kinds_of_question(ask, tmp_path):
    assert_accepted(ask(), tmp_path)


@needs_lean
def test_lean_rejects_a_wrong_law(tmp_path):
    text = text_of(proved("pairing")[1], ".lean")
    right = "def Law : Point → Prop\n  | n => n % 11 = 0"
    assert text.count(right) == 1
    done = lean(text.replace(right, f"{right} ∧ n ≠ 1100"), tmp_path)
    assert done.returncode == 1
    assert "error" in done.stdout


def preludes():
    folder = Path(games.__file__).parent.parent / "lean" / "prelude"
    first = [folder / "common.lean", folder / "plain.lean"]
    return {p.stem: p.read_text("utf-8") for p in dict.fromkeys([*first, *folder.glob("*.lean")])}


def test_the_preludes_have_every_lemma():
    theorems = re.findall(r"^theorem (\w+)", "\n".join(preludes().values()), re.M)
    assert {lemma_for(name) for name in LEMMAS if name != SAME.name} <= {*theorems}


@needs_lean
@pytest.mark.slow
def test_lean_accepts_every_prelude(tmp_path):
    texts = (text for name, text in preludes().items() if name != "offer")
    done = lean("\n".join(texts), tmp_path)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("wythoff", "golden ratio"),
        ("nim --values", "nim-values"),
        ("dawsons-chess", "a table"),
        ("g.py", "both offers and splits"),
    ],
)
def test_a_law_beyond_the_exporter_is_refused_and_leaves_no_file(grundy, line, cause):
    write_rules(
        "g.py", "@game\ndef g(n):\n for k in range(n): yield offer(k, 0)\n if n: yield split()"
    )
    done = grundy(f"prove {line} --write Law.lean")
    assert done.code == 3
    assert "No Lean file was written" in done.err
    assert cause in done.err
    assert not Path("Law.lean").exists()
