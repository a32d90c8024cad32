"""From pressing Run to the 500 x 500 heat map of Wythoff's game on the screen, in Chromium.

python benchmarks/page.py [--screenshot FILE]

With `--screenshot`, it takes the README's picture instead.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).parent.parent
RULES = next((ROOT / "src/grundy/web/examples").glob("*wythoff*")).read_text()
sys.path.append(str(ROOT / "tests"))
import serving  # noqa: E402


def run(chromium, address, **state):
    """The page, and the seconds."""
    page = chromium.new_page(viewport={"width": 1280, "height": 900})
    page.goto(f"{address}#workbench?{urlencode({'rules': RULES, **state})}")
    (button := page.get_by_role("button", name="Run")).hover()
    started = time.perf_counter()
    button.click()
    page.locator("canvas").evaluate("() => new Promise(requestAnimationFrame)")
    return page, time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshot")
    path, times = parser.parse_args().screenshot, []
    with serving.browser() as chromium:
        for _ in range(1 if path else 6):
            with serving.server() as (address, _):
                page, seconds = run(chromium, address, size=24 if path else 500)
                times.append(seconds)
                if path:
                    page.get_by_role("button", name="Prove").click()
                    page.locator(".verdict").wait_for()
                    page.screenshot(path=path, full_page=True)
                    return
                page.close()
    print(
        f"Empty cache: {times[0]:.2f} s. Warm, median of 5: {statistics.median(times[1:]):.2f} s."
    )


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with tempfile.TemporaryDirectory() as os.environ["GRUNDY_CACHE_DIR"]:
        main()
