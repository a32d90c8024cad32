"""Every example in the README and the docs runs, and prints what is shown."""

import doctest
import re
from pathlib import Path

import pytest

from grundy.notation.catalogue import CATALOGUE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)
WITH_EXAMPLES = [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))]


def alike(text):
    """Where Z3 runs out of steps, which depends on its version, automata check the same step."""
    text = re.sub(r"(?m)^Checked by (Z3|automata in base 2| and )+\.", "Checked.", text)
    return re.sub(r"(?m)^  (Z3|automata in base 2): +", "  checked: ", text)


def split_plan(errors):
    """The plan is printed before the answer."""
    end = re.match(r"(Plan for .*\n( .*\n)*)*", errors).end()
    return errors[:end], errors[end:]


def assert_shown(printed, shown, line):
    """A line of three dots stands for any lines."""
    pattern = "(.*\n)*".join(map(re.escape, re.split(r"(?m)^ *\.\.\.\n", shown)))
    assert re.fullmatch(pattern, printed), f"{line}\n{printed}"


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, grundy):
    names = {}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            path = Path(re.match(r"# (\S+\.py)\n", block)[1])
            path.parent.mkdir(exist_ok=True, parents=True)
            path.write_text(block, encoding="utf-8")
            if (ROOT / path).exists():
                assert (ROOT / path).read_text().split() == block.split()[2:]
        elif language == "console":
            for line, shown in re.findall(r"^\$ grundy (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
                result = grundy(line)
                plan, rest = split_plan(result.err)
                assert_shown(alike(plan + result.out + rest), alike(shown), line)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_game_has_a_worked_page(name):
    pages = (page.read_text("utf-8") for page in (ROOT / "docs" / "games").glob("*.md"))
    code = re.escape(str(getattr(CATALOGUE[name].source, "turning", None)))
    row = rf"^\| .*`{name}`.* \| .*`{code}`"  # A coin game may be given by its code.
    assert any(re.search(rf"^\$ grundy \w+ {name}[ :]|{row}", text, re.M) for text in pages)
