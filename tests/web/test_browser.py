"""The page, in Chromium."""

import re

import psutil
import pytest
from paging import ENDLESS, TAKES, press, type_rules, visit
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("browser")


def click_a_winning_move(page):
    if page.locator(".offer").count():
        page.locator(".offer.winner").first.click()
        return
    steps = page.locator(".log li").count()
    for _ in range(2):
        shape = page.locator(".shape.good:not(.chosen)")
        if page.locator(".log li").count() > steps or not shape.count():
            break
        # Near an end, since the lines of a bar cross in the middle.
        box = shape.first.bounding_box()
        shape.first.click(position=dict.fromkeys("xy", min(box["width"], box["height"]) / 2))
        expect(page.locator("body")).not_to_have_attribute("data-busy", "")
    if page.locator(".log li").count() == steps:
        page.locator(".confirm .primary").first.click()


@pytest.mark.slow(every=10)
@pytest.mark.parametrize(
    ("game", "position"),
    [
        ("chocolate", "4x8"),
        ("lino-calvin", "2 3 + 2 1"),
        ("same-nim", "3 3 5 8"),
        ("three-checkers", "3 8"),
        ("twenty-one", "13"),
        ("turning-turtles", "THTTHHTTTH"),
        ("kayles", "7"),
        ("cram", "2 3"),
        ("chomp", "2 3"),
    ],
)
def test_games_are_won_by_clicks_on_the_board(page, game, position):
    visit(page, "play", game=game, position=position, hints=1)
    status = page.locator(".status strong")
    expect(status).to_have_text("Your move")
    while "win" not in status.inner_text():
        steps = page.locator(".log li").count()
        click_a_winning_move(page)
        expect(page.locator(".log li").nth(steps)).to_be_attached()
        expect(status).not_to_contain_text("thinking")
    expect(status).to_have_text("grundy has no move. You win.")


def test_keyboard_play_undo_and_the_address(page):
    page.goto("/")
    page.locator("[data-game=nim]").click()
    page.get_by_label("Heap 1, token 3 of 3").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".log li")).to_have_count(2)
    expect(page.locator(".shape:focus")).to_have_count(1)
    page.reload()
    expect(page.locator(".log li").first).to_have_text("You: Take 1 from the heap of 4.")
    page.keyboard.press("u")
    expect(page.locator(".log li")).to_have_count(0)
    page.keyboard.press("h")
    expect(page.locator(".stage .prose")).to_have_text("Take 2 from the heap of 3.")
    page.get_by_label("Type a move").fill("take 4 from 3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("more than the 3")


def test_large_integers_survive(page):
    visit(page, "play", game="nim", position="2**60+1 2**60+3")
    page.get_by_label("Type a move").fill("take 1 from 2**60+1")
    page.keyboard.press("Enter")
    expect(page.locator(".log li").nth(1)).to_contain_text(f"Take 3 from the heap of {2**60 + 3}")
    visit(page, "workbench", game="nim", size=9, **{"from": 2**60 + 1})
    page.locator("canvas").click(position={"x": 5, "y": 5})
    expect(page.locator(".reason")).to_contain_text(f"The nim-value is {2**60 + 1}.")
    expect(page.locator(".readout")).to_contain_text(f"value {2**60 + 1}")


def test_rules_are_proved_and_a_claim_is_refuted(page):
    type_rules(page, TAKES)
    press(page, "Prove")
    expect(page.locator(".law")).to_have_text("n % 5 in (0, 2)")
    expect(page.locator(".verdict")).to_have_text("proved")
    page.get_by_label("Your claim").fill("n % 5 in (0, 2) or n == 1003")
    press(page, "Check my claim")
    expect(page.locator(".verdict")).to_have_text("refuted")
    expect(page.locator(".readout")).to_have_text("n = 1003: wins, value 1")
    page.get_by_role("link", name="Play from here").click()
    press(page, "Move from 1003 to 1002.")
    expect(page.locator(".log li")).to_have_count(2)


def test_an_error_points_to_its_line(page):
    type_rules(page, TAKES.replace("n - k", "n - k - 1"))
    expect(page.locator(".faulty")).to_have_text("yield n - k - 1")
    type_rules(page, "import os\n" + TAKES)
    expect(page.locator(".faulty")).to_have_text("import os")
    expect(page.get_by_role("alert")).to_contain_text("use a file")


def test_an_endless_job_is_cancelled(page, site):
    type_rules(page, ENDLESS)
    expect(page.locator("#doing")).to_contain_text("Computing")
    workers = psutil.Process(site[1].pid).children()
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_have_text("Cancelled.")
    for _ in range(600):
        if not all(worker.is_running() for worker in workers):
            break
        page.wait_for_timeout(100)
    assert not all(worker.is_running() for worker in workers)
    type_rules(page, TAKES)
    expect(page.locator(".readout")).to_contain_text("n runs across")


@pytest.mark.parametrize(
    ("view", "consent"), [("workbench", "Run"), ("play", "Play with these rules")]
)
def test_rules_from_a_link_wait_and_their_markup_stays_text(page, view, consent):
    markup, sent = "<img src=x onerror=alert(1)><b id=bold>", []
    page.on("request", lambda request: sent.append(request.post_data or ""))
    visit(page, view, rules=TAKES.replace("(n):", f'(n):\n    """{markup}"""'), position=9)
    expect(page.get_by_role("button", name=consent, exact=True)).to_be_visible()
    assert not any("yield" in body for body in sent)
    press(page, consent)
    expect(page.locator(".rules, .subject p")).to_contain_text(markup)
    expect(page.locator("main img, #bold")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("view", ["", "workbench", "play?game=kayles&position=30+5"])
def test_a_phone_needs_no_sideways_scrolling(page, view):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"/#{view}")
    expect(page.locator(".board, canvas").first).to_be_visible()
    assert page.locator("html").evaluate("html => html.scrollWidth") == 360
    page.locator("#theme").click()
    expect(page.locator("html")).to_have_attribute("data-theme", re.compile("dark"))


MISERE = TAKES.replace("@game", "@game(misere=True)").replace("(1, 4)", "(1, 2, 3)")


@pytest.mark.slow
def test_ticking_and_unticking_misere_leaves_the_rules_in_charge(page):
    type_rules(page, TAKES)
    for tick in (True, False):
        expect(page.locator("body")).not_to_have_attribute("data-busy", "")
        page.get_by_label("Misère").set_checked(tick)
    expect(page).not_to_have_url(re.compile("misere="))
    page.locator("textarea").fill(MISERE)
    press(page, "Prove")
    expect(page.locator(".law")).to_have_text("n % 4 == 1")
    page.get_by_label("Misère").uncheck()
    press(page, "Prove")
    expect(page.locator(".law")).to_have_text("n % 4 == 0")
    page.locator("textarea").fill(MISERE.replace("2, 3", "2"))
    press(page, "Prove")
    expect(page.locator(".law")).to_have_text("n % 3 == 1")


def test_notakto_keeps_its_own_rule_after_another_game_was_ticked(page):
    visit(page, "play", game="nim", position="3")
    expect(page.locator(".rules")).to_contain_text("cannot move")
    for tick, end in ((True, "wins"), (False, "loses")):
        page.get_by_label("Misère").set_checked(tick)
        expect(page.locator(".rules")).to_contain_text(f"cannot move {end}")
    page.get_by_label("Game", exact=True).fill("notakto")
    page.get_by_label("Position").fill("1")
    press(page, "New game")
    expect(page.locator("h1")).to_have_text("notakto")
    expect(page.locator(".rules")).to_contain_text("cannot move wins")


def test_a_verdict_goes_when_its_question_changes(page):
    type_rules(page, TAKES)
    for change in (
        lambda: page.locator("textarea").fill(TAKES.replace("4", "2")),
        page.get_by_label("for the nim-value").check,
    ):
        press(page, "Prove")
        expect(page.locator(".verdict")).to_have_text("proved")
        change()
        expect(page.locator(".law-result")).to_be_empty()


def test_typed_rules_survive_a_reload_a_new_tab_and_every_link(page):
    def back_to_the_workbench(page):
        page.get_by_role("link", name="Workbench").click()
        expect(page.locator(".subject h2")).to_have_text("g(n)")
        expect(page.locator("textarea")).to_have_value(edited)

    type_rules(page, TAKES)
    page.locator("canvas").click()
    page.locator("textarea").fill(edited := TAKES.replace("4", "3"))
    page.get_by_role("link", name="Play from here").click()
    press(page, "See the pattern")
    expect(page.locator("textarea")).to_have_value(edited)
    page.reload()
    back_to_the_workbench(page)
    for state in ({"game": "nim"}, {"rules": MISERE}):
        visit(page, "workbench", **state)
        expect(page.locator("textarea")).to_have_value(state.get("rules", ""))
        back_to_the_workbench(page)
    (tab := page.context.new_page()).goto("/")
    back_to_the_workbench(tab)
    tab.get_by_label("Examples").select_option(label="Two boxes")
    expect(tab.locator("textarea")).not_to_have_value(edited)
    tab.locator("textarea").press("End")
    tab.keyboard.type(" ")
    tab.get_by_label("Examples").select_option(label="g(n)")
    expect(tab.locator("textarea")).to_have_value(edited)
