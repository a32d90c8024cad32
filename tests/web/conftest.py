"""One server and one Chromium for all the tests of the page."""

import os

import pytest
import serving
from playwright.sync_api import expect

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def site():
    if not serving.CHROMIUM and not os.environ.get("GRUNDY_REQUIRE_TOOLS"):
        pytest.skip("the browser tests need chromium on the PATH")
    assert serving.CHROMIUM, "chromium is not on the PATH"
    with serving.server() as (address, process), serving.browser() as chromium:
        yield address, process, chromium


@pytest.fixture
def page(site):
    address, _, chromium = site
    with chromium.new_context(base_url=address, reduced_motion="reduce") as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        yield page
        assert not faults
