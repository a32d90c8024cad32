"""What a person does on the page."""

from urllib.parse import urlencode

from playwright.sync_api import expect

TAKES = "@game\ndef g(n):\n    for k in (1, 4):\n        if k <= n:\n            yield n - k\n"
ENDLESS = "@game\ndef g(n):\n    while n >= 0:\n        n += 1\n    yield 0\n"


def visit(page, view, **state):
    page.goto(f"/#{view}?{urlencode(state)}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def type_rules(page, rules):
    page.goto("/#workbench")
    page.locator("textarea").fill(rules)
    press(page, "Run")


def settle(page):
    expect(page.locator("body")).not_to_have_attribute("data-busy", "")
