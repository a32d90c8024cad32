"""A real `grundy serve` on a free port, and a real browser."""

import contextlib
import json
import shutil
import signal
import socket
import subprocess
import sys

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@contextlib.contextmanager
def server(*options, folder=None):
    """Gives the address and the process."""
    line = [sys.executable, "-m", "grundy", "serve", "--port=0", "--no-browser", "--json", *options]
    with subprocess.Popen(
        line,
        stdout=subprocess.PIPE,
        cwd=folder,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield json.loads(process.stdout.readline())["address"], process
        finally:
            process.send_signal(signal.SIGINT)


@contextlib.contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        with playwright.chromium.launch(executable_path=CHROMIUM, args=quiet) as chromium:
            yield chromium


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
