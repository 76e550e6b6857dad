"""Headless Chromium, for the tests of the page."""

import re
import shutil

import pytest
from robot_harness import PATIENCE_S

playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
expect = playwright.expect

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=1000 * PATIENCE_S / 4)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A phone-sized page, which must raise no error and ask no other host for anything."""
    context = browser.new_context(
        viewport={"width": 390, "height": 844}, has_touch=True, reduced_motion="reduce"
    )
    context.set_default_timeout(1000 * PATIENCE_S / 4)
    page, errors, requests = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    context.close()
    assert errors == []
    assert [url for url in requests if not re.match(r"(blob:)?http://127\.0\.0\.1:", url)] == []


def middle(page, *squares):
    boxes = [page.locator(f"#board [data-square={square}]").bounding_box() for square in squares]
    return [
        sum(box[start] + box[size] / 2 for box in boxes) / len(boxes)
        for start, size in (("x", "width"), ("y", "height"))
    ]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
