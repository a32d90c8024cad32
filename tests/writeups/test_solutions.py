"""Written solutions: what they say, and that each format keeps a user's text as text."""

import os
import pickle
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from helpers import examples, few_tables, load, rules, write_rules
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from olympiad import AWKWARD, AWKWARD_RULES, SOURCES, proved
from random_laws import small_game

from grundy import InputError, count, games, prove, solve
from grundy.api.writing import text_of

MACHINERY = re.compile(r"Z3|automat|solver|omputer")
SQUARES = f'''
@game
def squares_(n):
    r"""{AWKWARD}"""
    for k in range(1, n + 1):
        if k & (k - 1) == 0 and k % 7 != 2: yield n - k
'''


def written(result):
    return text_of(result, ".md")


@pytest.mark.parametrize("name", SOURCES)
def test_a_solution_is_short_and_whole(name):
    text = written(proved(name)[1])
    for part in ("Rules.", "Answer.", "Small cases.", "Claim.", "Ends.", "leads out.", "leads in."):
        assert f"{part}**" in text
    assert "**Play ends,**" in text
    assert not MACHINERY.search(text)
    assert not re.search(r"==|%|//|bit_length", text)
    assert 60 <= len(re.findall(r"[^\W\d_]{2,}", text)) <= 400


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("remainders", "| take 6 | 1 | 4 |"),
        ("pairing", "if the opponent takes k, take 11 \N{MINUS SIGN} k"),
        ("powers", "1 → 4 → 1"),
        ("king", "By symmetry in x and y"),
        ("offer", "with k = low("),
        ("nim", "has a 1 in its highest place"),
        ("split", "the pieces are equal"),
    ],
)
def test_the_argument_is_the_one_that_a_person_would_give(name, said):
    assert said in written(proved(name)[1])


FOUNDING = [
    ("count lino-calvin 1..5 1..5 --copies 2", "10² + 6² + 5² + 4² = 177", "625 - 177 = 448"),
    ("count same-nim 30 30 1..30 1..30", "c = d", "900 - 30 = 870"),
    ("count three-checkers 0..99 0..99", "0, 2, …, 98", "10000 - 2500 = 7500"),
    ("solve chocolate 100 101", "low(100) = 4", "Break the 100x101 bar into 1x101 and 99x101"),
    ("solve twenty-one 1", "1 mod 3 = 1", "Say 2 and 3"),
    ("solve turning-turtles THTTHHTTTH", "coin-turning theorem", "2 ⊕ 5 ⊕ 6 ⊕ 10 = 11"),
    ("solve nim 3 4 5", "Sprague-Grundy theorem", "1 ⊕ 4 ⊕ 5 = 0"),
    ("prove kayles --values", "Guy-Smith theorem", "period 12 from 71 on"),
    ("prove subtraction:2,5,7 --values", "fixed by the 9 before it", "period 22"),
    ("count chocolate 1..20 1..30", "| common value | 1 | 2 | 4 | 8 | 16 |", "600 - 205 = 395"),
    ("count lino-calvin 1..5 1..5 --copies 3", "| 2 parts | 177 |", "15625"),
    ("solve wythoff 3 4", "every position that play can reach", "(1, 2) is lost"),
]


@pytest.mark.slow(every=2)
@pytest.mark.parametrize(("line", "first", "second"), FOUNDING)
def test_a_question_gets_a_complete_solution(grundy, line, first, second):
    assert grundy(f"{line} --write s.md").code == 0
    text = Path("s.md").read_text("utf-8").replace("\N{MINUS SIGN}", "-")
    assert first in text
    assert second in text
    assert not MACHINERY.search(text)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("prove wythoff", "grundy prove --certificate FILE"),
        ("solve cram 3 4", "The answer was computed"),
        ("count wythoff 0..200 0..200", "The answer was computed"),
    ],
)
def test_a_computation_is_not_dressed_up_as_an_argument(grundy, line, said):
    assert grundy(f"{line} --write s.md").code == 0
    text = Path("s.md").read_text("utf-8")
    assert "No argument was found that is short enough to check by hand." in text
    assert said in text
    assert "∎" not in text


@pytest.mark.slow
@examples(24)
@given(st.randoms(use_true_random=False), st.sampled_from([1, 2]))
def test_the_working_of_random_questions_comes_to_their_answers(rng, width):
    game = load(small_game(rng, width))
    starts = [rng.randrange(30) for _ in range(width)]
    box = [range(start, start + rng.choice([1, 9, 40])) for start in starts]
    with few_tables(2):
        counted, solved = count(game, *box), solve(game(*starts))
        working, verdict = written(counted), written(solved)
    assert f"= {counted.N} starts." in working or "The answer was computed" in working
    assert f"The {'first' if solved.outcome == 'N' else 'second'} player wins." in verdict


def test_plain_output_is_the_short_proof_and_verbose_has_the_steps(grundy):
    plain, verbose = grundy("prove three-checkers"), grundy("prove three-checkers --verbose")
    assert "Every move from a cold position leads out." in plain.out
    assert [line for line in plain.out.splitlines() if "Z3" in line] == plain.out.splitlines()[-1:]
    assert "no move joins two P-positions" in verbose.err


def test_a_file_of_one_game_lends_it_its_docstring(grundy):
    source = '"""Take one.\n\nMore."""\nfrom grundy import game\n'
    source += "@game\ndef rules(n):\n    if n: yield n - 1\n"
    Path("take_one.py").write_text(source)
    grundy("prove take_one.py --write s.md")
    assert Path("s.md").read_text("utf-8").startswith("# Take one\n\n**Rules.** Take one.\n\n")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("suffix", [".md", ".html"])
def test_a_page_keeps_text_as_text_and_fetches_nothing(suffix):
    game = load(AWKWARD_RULES, "a_b_")
    text = text_of(solve(game(2, 5)), suffix)
    page = Page(MarkdownIt().enable("table").render(text) if suffix == ".md" else text)
    assert page.text.count(AWKWARD) == 3
    assert "left_pile = число" in page.text
    assert page.tags.isdisjoint({"script", "link", "img", "a", "iframe"})
    assert page.attributes <= {"style", "lang", "charset", "name", "content"}
    assert "url(" not in text


def awkward_results():
    game = load(AWKWARD_RULES, "a_b_")
    yield from (solve(game(2, 10**400)), count(game, range(9), range(9), where="left_pile % 2 < 1"))
    yield from (prove(load(SQUARES, "squares_")), proved("king")[1], proved("nim")[1])
    yield from (prove(games.wythoff), count(games.lino_calvin, range(1, 6), range(1, 6), copies=2))


@pytest.mark.skipif(
    not (shutil.which("pdflatex") or os.environ.get("GRUNDY_REQUIRE_TOOLS")), reason="no pdflatex"
)
def test_the_latex_compiles(tmp_path):
    texts = [text_of(result, ".tex") for result in awkward_results()]
    bodies = [t.partition("\\begin{document}")[2].removesuffix("\\end{document}\n") for t in texts]
    (tmp_path / "s.tex").write_text(texts[0].replace(bodies[0], "".join(bodies)), "utf-8")
    line = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-draftmode", "s.tex"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout[-1500:]
    assert b"Missing character" not in (tmp_path / "s.log").read_bytes()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("prove nim --write s.pdf", "A solution goes in a .md, .tex, .html or .lean file"),
        ("solve nim 3 --write s.lean", "only prove writes one"),
        ("count nim 1..3 --write none/s.md", "there is no folder none"),
        ("solve nim --batch - --write s.md", "does not combine with --batch"),
        ("prove nim --write s.md --certificate s.md", "a file each"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(grundy, line, said):
    done = grundy(line)
    assert (done.code, done.out) == (2, "")
    assert said in done.err


def test_nothing_is_written_without_a_proof(grundy):
    Path("s.md").write_text("mine")
    done = grundy("prove nim --claim 'n == 1' --write s.md")
    assert (done.code, Path("s.md").read_text()) == (1, "mine")
    assert "No file was written" in done.err
    with pytest.raises(InputError, match="nothing was proved"):
        prove(games.nim, "n == 1").write("s.md")


def test_results_write_themselves_and_show_in_a_notebook(tmp_path):
    game = rules("for k in (1, 2):\n    if k <= n: yield n - k")
    for result in (prove(game), solve(game(7)), count(game, range(100))):
        result.write(tmp_path / "s.HTML")
        for html in ((tmp_path / "s.HTML").read_text("utf-8"), result._repr_html_()):
            assert "Every move from a cold position leads out." in html
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_certificate_can_be_written_out(grundy):
    from grundy import check

    write_rules("g.py", SOURCES["king"])
    grundy("prove g.py --certificate proof.json")
    assert "**Play ends,**" in written(check("proof.json"))
