"""A real `ingaflow serve`, and real Chromium, which can reach nothing but this machine."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs chromium on PATH")
    api.expect.set_options(timeout=60_000)
    with (
        api.sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_OFFLINE) as browser,
    ):
        yield browser


@contextmanager
def serving(lake, *options):
    command = [sys.executable, "-m", "ingaflow", "serve", "--port", "0", "--data", lake, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()
