"""Chromium from the PATH, through Playwright, and the fixtures of the tests that use it."""

import contextlib
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from mapdiff.render import html
from mapdiff.report import Report
from tests.support import need, run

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


@pytest.fixture(scope="module")
def browser():
    """One window for all of a file's tests, since a new one takes longer than most tests do."""
    with chromium() as started:
        yield started.new_page()


@pytest.fixture
def report(browser, tmp_path):
    """Opens a Report, or the report on some inputs. A console message, a dialog or a request fails the test."""
    page, faults, file = browser, [], tmp_path / "report.html"
    listeners = dict.fromkeys(("console", "pageerror", "dialog"), lambda fault: faults.append(fault))
    listeners["request"] = lambda request: request.url.startswith((file.as_uri(), "data:")) or faults.append(request)
    for event, listener in listeners.items():
        page.on(event, listener)

    def opened(*inputs, address="", size=WIDE):
        if isinstance(inputs[0], Report):
            file.write_text(html.render(inputs[0]), encoding="utf-8")
        else:
            run(*inputs, "--format", "html", "-o", file)
        page.set_viewport_size(size)
        page.goto(file.as_uri() + address)
        wait_for(page, address)
        return page

    yield opened
    page.evaluate("localStorage.clear()")
    page.emulate_media(color_scheme="light")
    page.mouse.move(0, 0)
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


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
