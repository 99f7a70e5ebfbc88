"""Chromium from the PATH, through Playwright."""

import contextlib
import shutil

from playwright.sync_api import sync_playwright

from tests.support import need

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium-browser") or shutil.which("google-chrome") or need("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()
