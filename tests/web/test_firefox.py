"""Typing, links and reloading, in Firefox. Playwright cannot drive Debian's, so Marionette does."""

import os
import shutil
from urllib.parse import urlencode

import pytest
import serving
from paging import TAKES

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [
    pytest.mark.skipif(
        not FIREFOX and not os.environ.get("GRUNDY_REQUIRE_TOOLS"),
        reason="these tests need firefox on the PATH",
    ),
    pytest.mark.xdist_group("firefox"),
    pytest.mark.filterwarnings("ignore:::(moz|marionette).*"),
]


class Tab:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def visit(self, view, **state):
        self.driver.navigate("about:blank")
        self.driver.navigate(f"{self.address}#{view}?{urlencode(state)}")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def shows(self, text):
        """Waits for the element that has this as its own text."""
        return self.driver.find_element("xpath", f"//*[text()[normalize-space()='{text}']]")

    def rules(self):
        return self.find("textarea").get_property("value")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    log = str(tmp_path_factory.mktemp("firefox") / "log")
    with serving.server() as (address, _):
        driver = Marionette(bin=FIREFOX, port=serving.free_port(), headless=True, gecko_log=log)
        try:
            driver.start_session()
            driver.timeout.implicit = 60
            yield Tab(driver, address)
        finally:
            driver.quit(in_app=False)
            driver.instance.close(clean=True)


def test_typed_rules_are_indented_proved_and_kept(tab):
    from marionette_driver.keys import Keys

    tab.visit("workbench")
    tab.find("canvas")
    (area := tab.find("textarea")).send_keys(Keys.CONTROL, "a")
    area.send_keys(*(part for line in TAKES.splitlines() for part in (line.strip(), Keys.ENTER)))
    area.send_keys(Keys.BACK_SPACE * 3)
    assert tab.rules() == TAKES
    area.send_keys(Keys.CONTROL, "a")
    area.send_keys(Keys.TAB)
    assert tab.rules().startswith("    @game\n    def")
    area.send_keys(Keys.SHIFT, Keys.TAB)
    tab.shows("Prove").click()
    tab.shows("n % 5 in (0, 2)")
    tab.driver.refresh()
    tab.shows("g(n)")
    assert tab.rules() == TAKES
    tab.visit("workbench")
    assert tab.rules() == TAKES


def test_rules_from_a_link_wait_and_a_game_survives_a_reload(tab):
    tab.visit("play", rules=TAKES.replace("4", "3"), position=9)
    tab.shows("Play with these rules").click()
    tab.shows("Move from 9 to 6.").click()
    tab.find(".log li:nth-child(2)")
    tab.visit("play", game="nim", position="3 4")
    tab.find("[aria-label='Heap 2, token 4 of 4'] circle").click()
    played = tab.find(".log li:nth-child(2)").text
    tab.driver.refresh()
    assert tab.find(".log li:nth-child(2)").text == played
    assert played.startswith("grundy: Take")
