"""A game on the page, in Chromium: its state, its rules, its clicks and what it shows."""

import pytest
from paging import press, settle, visit
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("browser")


def start(page, game, position, **state):
    visit(page, "play", game=game, position=position, **state)
    expect(page.locator(".status strong")).to_have_text("Your move")
    return page.locator(".log li")


def shape(page, name):
    return page.get_by_label(name, exact=True)


def test_a_start_that_is_refused_leaves_the_game_on_screen(page):
    log = start(page, "nim", "3 4 5")
    page.get_by_label("Position").fill("3 4 x")
    press(page, "New game")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    shape(page, "Heap 1, token 3 of 3").click()
    expect(log).to_have_count(2)
    page.get_by_label("Position").fill("3 4 5")
    for game, title in (("cram", "cram"), ("nim 3 + kayles 5", "nim + kayles")):
        page.get_by_label("Game", exact=True).fill(game)
        press(page, "New game")
        expect(page.locator("h1")).to_have_text(title)
    expect(page.locator("figcaption")).to_have_text(["nim, part 1", "kayles, part 2"])
    expect(page.locator(".rules")).to_contain_text("kayles: Knock down one pin")


def test_settings_wait_for_a_new_game_and_back_restores_the_old_one(page):
    log = start(page, "twenty-one", "1")
    shape(page, "2").click()
    expect(log).to_have_count(2)
    page.get_by_label("Misère").check()
    expect(page.locator(".setup")).to_contain_text("This game goes on")
    expect(page.locator(".rules")).to_contain_text("21 wins")
    press(page, "New game")
    expect(page.locator(".rules")).to_contain_text("says 21 loses. Whoever cannot move wins.")
    expect(log).to_have_count(0)
    page.go_back()
    expect(log).to_have_count(2)


def test_clicks_are_matched_in_order_and_a_wrong_one_gets_its_reason(page):
    log = start(page, "lino-calvin", "3 1 + 3 3")
    shape(page, "Token at row 3, column 3").click()
    shape(page, "Token at row 3, column 1").click()
    expect(page.locator(".chosen")).to_have_attribute("aria-label", "Token at row 3, column 1")
    shape(page, "Free: row 5, column 5").click()
    expect(page.get_by_role("alert")).to_contain_text(
        "No move goes from “Token at row 3, column 1”"
    )
    expect(log).to_have_count(0)


def test_one_winning_move_is_ringed_at_a_time(page):
    log = start(page, "turning-turtles", "THTHHH", hints=1)
    for name in [x.get_attribute("aria-label") for x in page.locator(".good").all()]:
        shape(page, name).click()
    page.locator(".confirm .primary").click()
    expect(log.first).to_contain_text("You:")
    expect(page.locator(".status")).to_contain_text("You can win")


def test_an_offer_takes_one_click_and_keeps_the_other_parts_in_view(page):
    visit(page, "play", game="chocolate", position="4x8 + nim 2", second=1, steps="0:4,8o4,4o4,4")
    expect(page.locator("figcaption")).to_have_text("nim")
    page.locator(".offer").first.dblclick(delay=400)
    settle(page)
    expect(page.locator(".log li")).to_have_count(2)


def test_a_hint_waits_for_the_move_before_it(page):
    log = start(page, "nim", "3 4 5")
    held = []
    page.route("**/api/play", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/play"):
        shape(page, "Heap 1, token 3 of 3").click()
    page.keyboard.press("h")
    page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator(".stage .prose")).to_contain_text("Take")
    expect(log).to_have_count(2)


def test_the_arrow_keys_reach_every_line_of_a_bar(page):
    start(page, "chocolate", "4x8")
    shape(page, "Below row 1").focus()
    reached = set()
    for _ in range(10):
        reached.add(page.locator(".shape:focus").get_attribute("aria-label"))
        page.keyboard.press("ArrowRight")
    assert len(reached) == 3 + 7


def test_cram_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 640})
    log = start(page, "cram", "4 4")
    expect(page.get_by_role("button", name="Copy link")).to_be_in_viewport(ratio=1)
    shape(page, "Row 1, column 1").click()
    shape(page, "Row 1, column 2").click()
    expect(log.first).to_have_text("You: Cover (1, 1) and (1, 2).")
    expect(page.locator(".tile")).to_have_count(2)
    expect(page.locator(".moved")).to_have_count(2)
    press(page, "Hint")
    expect(page.locator(".stage .prose")).to_be_in_viewport(ratio=1)


def test_after_cancel_grundy_is_no_longer_thinking(page):
    start(page, "nim", "3 4 5")
    page.route(
        "**/api/play", lambda route: '"reply"' in route.request.post_data or route.continue_()
    )
    shape(page, "Heap 1, token 3 of 3").click()
    press(page, "Cancel")
    expect(page.locator(".status strong")).to_have_text("grundy has not moved")
    page.unroute_all(behavior="ignoreErrors")
    press(page, "Let grundy move")
    expect(page.locator(".log li")).to_have_count(2)


def test_values_do_not_overlap(page):
    start(page, "lasker", "3 4 9", values=1)
    # The browser's own boxes are rounded up to a unit of the drawing, which is a whole token.
    boxes = page.locator(".badges text").evaluate_all(
        """all => all.map(text => {
            const [start, size] = [text.getStartPositionOfChar(0), getComputedStyle(text).fontSize];
            const height = parseFloat(size);
            return [start.x, start.y - height, text.getComputedTextLength(), height];
        })"""
    )
    assert len(boxes) > 25
    for index, (x, y, width, height) in enumerate(boxes):
        for u, v, w, h in boxes[:index]:
            assert x >= u + w or u >= x + width or y >= v + h or v >= y + height
