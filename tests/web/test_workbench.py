"""The workbench, in Chromium: its faults, its maps, and the written solution."""

from pathlib import Path

import pytest
from paging import TAKES, press, settle, type_rules, visit
from playwright.sync_api import expect

from grundy.web import jobs

pytestmark = pytest.mark.xdist_group("browser")


def example(name):
    return (Path(jobs.__file__).parent / "examples" / f"{name}.txt").read_text()


def check_claim(page, claim):
    page.get_by_label("Your claim").fill(claim)
    press(page, "Check my claim")
    expect(page.locator(".verdict")).to_have_text("refuted")


def test_endless_rules_get_their_line_marked_and_scrolled_to(page):
    loop = "@game\ndef g(n):\n    k = 1\n    while k <= n:\n        yield n - k\n"
    for rules, line, words in (
        ("\n" * 60 + loop, "while k <= n:", "this loop does not end at n = 1"),
        (TAKES.replace("n - k", "n + k"), "yield n + k", "play does not end from n = 1"),
    ):
        type_rules(page, rules)
        expect(page.locator(".faulty")).to_have_text(line)
        expect(page.locator(".faulty")).to_be_in_viewport()
        expect(page.get_by_role("alert")).to_contain_text(words)


def test_the_solution_is_typeset_and_can_be_downloaded(page):
    type_rules(page, TAKES)
    press(page, "Prove")
    expect(page.locator(".solution")).to_contain_text("n ≡ 0 or 2 (mod 5)")
    expect(page.locator(".solution table var").first).to_have_text("n")
    for name, suffix, words in (
        ("Markdown", ".md", "**Answer.**"),
        ("LaTeX", ".tex", r"\begin{document}"),
        ("Lean", ".lean", "theorem"),
    ):
        with page.expect_download() as download:
            press(page, name)
        assert download.value.suggested_filename == f"g{suffix}"
        assert words in download.value.path().read_text("utf-8")


@pytest.mark.slow(every=2)
@pytest.mark.parametrize(
    ("name", "start", "verdict", "law"),
    [
        ("nim_with_any_number_of_piles", "1 2 3 4", "player to move wins", "nim_sum(piles) == 0"),
        ("bowling_pins", "IIXII", "player to move loses", "nim_sum"),
        ("unequal_players", "3", "Bob wins", "n"),
        ("stones_for_points", "5", "wins by 1 point", "False"),
    ],
)
def test_piles_words_players_and_scores_are_studied_and_played(page, name, start, verdict, law):
    type_rules(page, example(name))
    expect(page.locator("canvas")).to_be_visible()
    page.get_by_label("Position").fill(start)
    press(page, "Solve")
    expect(page.locator(".reason")).to_contain_text(verdict)
    press(page, "Prove")
    expect(page.locator(".law")).to_contain_text(law)
    page.get_by_role("link", name="Play from here").click()
    page.locator(".moves button").first.click()
    expect(page.locator(".log li").nth(1)).to_contain_text("grundy:")


def test_other_rules_start_from_0_and_hide_the_old_results(page):
    type_rules(page, TAKES)
    check_claim(page, "n % 5 in (0, 2) and n < 10**20")
    expect(page.get_by_label("n from")).not_to_have_value("0")
    assert "claim=n" in page.url
    page.locator("textarea").fill(TAKES.replace("4", "3"))
    for old in ("canvas", ".why", ".verdict"):
        expect(page.locator(old)).to_be_hidden()
    press(page, "Run")
    expect(page.locator(".axis.down span").first).to_have_text("0")
    expect(page.locator(".reason")).to_be_hidden()


@pytest.mark.slow(every=2)
@pytest.mark.parametrize(("heaps", "width"), [(400, 7), (100_000, 250), (100_000, 11)])
def test_a_strip_has_the_width_that_was_typed_and_readable_cells(page, heaps, width):
    visit(page, "workbench", game="subtraction:1,4", size=heaps)
    page.get_by_label("Width", exact=True).fill(str(width))
    page.keyboard.press("Enter")
    box = page.locator(".picture").bounding_box
    expect(page.locator(".axis.across span").first).to_have_text("+0")
    page.locator(".port").evaluate("port => port.scrollTo(0, port.scrollHeight)")
    rows = -(-heaps // width)
    height = box()["height"] / rows
    assert height >= (20 if width < 20 else 1)
    if width < 20:
        canvas = page.locator("canvas")
        canvas.click(position={"x": 5, "y": canvas.bounding_box()["height"] - 5})
        expect(page.locator(".reason h3")).to_have_text(f"n = {(rows - 1) * width}")


def test_answers_come_into_view(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, "workbench", game="wythoff", **{"from": "1000 1000"}, size=12)
    first, heads = page.locator(".axis.across span").first, page.locator(".axis.across")
    assert first.bounding_box()["x"] >= heads.bounding_box()["x"]
    page.locator("canvas").click(position={"x": 5, "y": 5})
    expect(page.locator(".why p").first).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 700})
    type_rules(page, TAKES)
    check_claim(page, "n % 5 == 0")
    settle(page)
    expect(page.locator(".law-result p").first).to_be_in_viewport(ratio=1)


def test_the_editor(page):
    visit(page, "workbench", game="nim")
    expect(note := page.get_by_text("This is the built-in game")).to_be_visible()
    (area := page.locator("textarea")).fill("a\n\nb")
    expect(note).to_be_hidden()
    for keys, text in (
        (["Control+a", "Tab"], "    a\n\n    b"),
        (["Control+/"], "    # a\n\n    # b"),
        (["Control+/", "Shift+Tab"], "a\n\nb"),
        (["Control+z"], "    a\n\n    b"),
        (["Control+End", ":", "Enter", "Backspace", "c"], "    a\n\n    b:\n    c"),
    ):
        for key in keys:
            area.press(key)
        expect(area).to_have_value(text)
