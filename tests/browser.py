"""Chromium from the PATH, through Playwright, and what its tests ask of a page."""

import contextlib
import re
import shutil

from playwright.sync_api import expect, sync_playwright

from tests.support import need

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
WIDE, NARROW = {"width": 1440, "height": 800}, {"width": 390, "height": 780}
expect.set_options(timeout=30_000)  # Only a failure waits this long, and a busy machine must not cause one.


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium-browser") or shutil.which("google-chrome") or need("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


def wait_for(page, address):
    page.wait_for_selector(f"body[data-address='{address}']")


def scrolled(page):
    return page.locator("main").evaluate("main => main.scrollTop")


def visit(page, address):
    page.evaluate("address => { location.hash = address }", address)
    wait_for(page, address)


def node(page, side, name):
    return page.locator(f"#{side} .node").filter(has_text=re.compile(f"^{re.escape(name)}$"))


def within(page, side, locator):
    inner, outer = locator.bounding_box(), page.locator(f"#{side} .canvas").bounding_box()
    return all(
        outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size]
        for start, size in (("x", "width"), ("y", "height"))
    )
