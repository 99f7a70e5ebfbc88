"""One browser window for all tests of the HTML report."""

import pytest

from mapdiff.render import html
from mapdiff.report import Report
from tests.browser import WIDE, chromium, wait_for
from tests.support import run


@pytest.fixture(scope="package")
def browser():
    """A new window takes longer than most tests do."""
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
